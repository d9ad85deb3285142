"""A summary's sentences, each with what it needs in order to be read alone."""

import re
from typing import NamedTuple

from butfor_services.pair_finder.statements.sentences import read_sentences
from butfor_shared.sentences import Span

BULLET = re.compile(r"(?:[-*•#>]+|\d{1,2}[.)])\s+")
REFERS_BACK = re.compile(
    r"(?:this|that|these|it|as a result|consequently|therefore|so|because of this)\b", re.IGNORECASE
)
NEXT_LINK = re.compile(r", (?:which|so|(?:(?:likely|possibly|probably) [a-z]+ed|[a-z]{2,}ing))\b")
FEWEST_WORDS, MOST_OPENINGS = 7, 2


class SummarySentence(NamedTuple):
    words: str
    span: Span
    in_context: str
    """With the sentence before, if it opens by referring to that."""


def summary_sentences(summary: str) -> list[SummarySentence]:
    """A line that ends in a colon, such as "Root cause:", is read with each item of its list."""
    sentences: list[SummarySentence] = []
    lead = ""
    for sentence in read_sentences(summary, ()):
        start, end = sentence.span
        bullet = BULLET.match(summary, start, end)
        start = bullet.end() if bullet else start
        words = " ".join(summary[start:end].split())
        if bullet and lead:
            words = f"{lead} {words}"
        elif sentence.opens_line:
            lead = words if words.rstrip("*").endswith(":") else ""
        before = f"{sentences[-1].words} " if sentences and REFERS_BACK.match(words) else ""
        if sentences and sentences[-1].words == lead and bullet:
            sentences.pop()
        sentences.append(SummarySentence(words, (start, end), before + words))
    return sentences


def openings(claim: str) -> list[str]:
    """A chain of causes, cut short before its later links. If it is true, so is each of these."""
    cut = [f"{claim[: link.start()]}." for link in NEXT_LINK.finditer(claim)]
    return [opening for opening in cut if len(opening.split()) >= FEWEST_WORDS][:MOST_OPENINGS]
