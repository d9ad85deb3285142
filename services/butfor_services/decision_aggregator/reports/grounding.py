"""Finds the words of a report that bear out what a model says in its own."""

import re
from collections import Counter
from collections.abc import Iterator
from math import fsum, sqrt

from butfor_shared.excerpts import sentence_around
from butfor_shared.sentences import Span, split_sentences
from butfor_shared.words import share_found, stems

MOST_WORDS = 40
"""Of a label, and of a passage that is found for one."""
STRIDE_WORDS = 10
IN_SENTENCE, IN_REPORT = 0.3, 0.5
"""The shares of a rewording's words that must be in its sentence, and in the report."""
FEWEST_SHARED = 2
"""Of words. A bare "No" must not pass for a cause."""
FAULT_WEIGHT = 4
"""An answer names the fault and goes on to its effects, but the quote must be of the fault."""
END_OF_FAULT = re.compile(r", | (?:leading to|causing|which led to|resulting in) ")


def find_support(answer: str, text: str) -> tuple[str, Span] | None:
    """As much of the answer as the text bears out, and the passage that does so.

    That is the one with most of its words, where a word that few passages have counts more.
    """
    fault = _fault(answer)
    weights = dict.fromkeys(stems(answer), 1) | dict.fromkeys(stems(fault), FAULT_WEIGHT)
    shared = {span: stems(text[slice(*span)]) & stems(answer) for span in _passages(text)}
    frequency = Counter(word for words in shared.values() for word in words)

    def support(span: Span) -> float:
        return fsum(weights[word] / sqrt(frequency[word]) for word in shared[span])

    best = max(shared, key=support, default=None)
    if best and len(shared[best]) >= FEWEST_SHARED:
        for wording in (answer, fault):
            if is_faithful(wording, text, best):
                return wording, best
    return None


def is_faithful(reworded: str, text: str, span: Span) -> bool:
    """Whether a rewording of the words at `span` keeps close enough to the text to be shown."""
    sentence = text[slice(*sentence_around(text, span))]
    return (
        share_found(stems(_fault(reworded)), stems(sentence)) >= IN_SENTENCE
        and share_found(stems(reworded), stems(text)) >= IN_REPORT
    )


def shorten(words: str) -> str:
    """To a label's length, at a comma if it has one."""
    kept = " ".join(words.split()[:MOST_WORDS])
    return kept if len(words.split()) <= MOST_WORDS else kept.rpartition(", ")[0] or kept


def _fault(answer: str) -> str:
    return END_OF_FAULT.split(answer)[0]


def _passages(text: str) -> Iterator[Span]:
    """Each sentence, and a long one in pieces that overlap."""
    for start, end in split_sentences(text):
        words = [word.span() for word in re.finditer(r"[^\s•]+", text[start:end])]
        last_start = max(0, len(words) - MOST_WORDS)
        for first in [*range(0, last_start, STRIDE_WORDS), last_start] if words else ():
            piece = words[first : first + MOST_WORDS]
            yield start + piece[0][0], start + piece[-1][1]
