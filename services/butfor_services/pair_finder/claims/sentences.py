"""A summary's sentences, each with what it needs in order to be read alone."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from butfor_services.pair_finder.statements.sentences import read_sentences
from butfor_shared.messages import Text
from butfor_shared.sentences import Span

OPENING_MARK = re.compile(r"(?:(?P<heading>#+)|[-*•>]+|\d{1,2}[.)])\s+")
# The list is closed, since a headline such as "Stress is the cause" must not pass for a label.
LABEL_OF_CAUSES = re.compile(
    r"(?:(?:the|root|main|primary|underlying|direct|immediate|contributing|other|probable|likely"
    r"|possible|suspected) )*(?:cause|factor|trigger|reason)s?(?: analysis)?",
    re.IGNORECASE,
)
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


class _Unmarked(NamedTuple):
    """A sentence without the bullet, number or heading mark before it."""

    words: str
    span: Span
    kind: str
    opens_line: bool


def with_bullets(summary: Text) -> str:
    """A summary is checked as text alone, and a file's reader may keep lists only as blocks."""
    text, pieces, done = summary.text, [], 0
    for block in summary.blocks:
        line_start = text.rfind("\n", 0, block.start) + 1
        if block.kind == "item" and not OPENING_MARK.match(text[line_start : block.end].lstrip()):
            pieces += [text[done : block.start], "- "]
            done = block.start
    return "".join([*pieces, text[done:]])


def summary_sentences(summary: str) -> list[SummarySentence]:
    sentences: list[SummarySentence] = []
    for words, span in _with_leads(summary):
        before = f"{sentences[-1].words} " if sentences and REFERS_BACK.match(words) else ""
        sentences.append(SummarySentence(words, span, before + words))
    return sentences


def _with_leads(summary: str) -> Iterator[tuple[str, Span]]:
    """A lead claims nothing by itself, and is read with what it introduces.

    A line that ends in a colon leads each item of its list. So does a label such as "Root cause",
    which with no list leads the next sentence.
    """
    sentences = list(_unmarked(summary))
    lead, follows_label = "", False
    for sentence, following in zip_longest(sentences, sentences[1:]):
        bare = sentence.words.strip("*_: ")
        if LABEL_OF_CAUSES.fullmatch(bare):
            lead, follows_label = f"{bare}:", True
            continue
        if sentence.kind == "item" and lead:
            yield f"{lead} {sentence.words}", sentence.span
        elif sentence.words.rstrip("*").endswith(":") and following and following.kind == "item":
            lead = sentence.words
        elif follows_label and sentence.kind != "heading":
            yield f"{lead} {sentence.words}", sentence.span
            lead = ""
        else:
            yield sentence.words, sentence.span
            if sentence.opens_line:
                lead = ""
        follows_label = False


def _unmarked(summary: str) -> Iterator[_Unmarked]:
    for sentence in read_sentences(summary, ()):
        start, end = sentence.span
        kind = "prose"
        if mark := OPENING_MARK.match(summary, start, end):
            start, kind = mark.end(), "heading" if mark["heading"] else "item"
        words = " ".join(summary[start:end].split())
        yield _Unmarked(words, (start, end), kind, sentence.opens_line)


def openings(claim: str) -> list[str]:
    """A chain of causes, cut short before its later links. If it is true, so is each of these."""
    cut = [f"{claim[: link.start()]}." for link in NEXT_LINK.finditer(claim)]
    return [opening for opening in cut if len(opening.split()) >= FEWEST_WORDS][:MOST_OPENINGS]
