"""Finds in a text the words that a model quotes from it."""

import re

from butfor_shared.sentences import Span
from butfor_shared.words import WORD

LEAST_LIKENESS = 85
"""Of 100. It allows a changed word in a short clause, or a few in a sentence."""
SHORTEST_INEXACT, LONGEST_QUOTE, LEEWAY = 16, 600, 20
"""In characters."""
PLAIN = str.maketrans('‘’“”"–—\n\t\xa0', "'''''--   ")


def align(quote: str, text: str) -> Span | None:
    """Where the text has these words, give or take small slips. None if it doesn't have them."""
    from rapidfuzz.fuzz import partial_ratio_alignment

    wanted, plain = " ".join(_plain(quote[:LONGEST_QUOTE]).split()).strip("' .,;:…"), _plain(text)
    if not WORD.search(wanted):
        return None
    pattern = r"\s+".join(map(re.escape, wanted.split()))
    if exact := re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", plain):
        return exact.span()
    if not SHORTEST_INEXACT <= len(wanted) <= len(plain):
        return None
    found = partial_ratio_alignment(wanted, plain, score_cutoff=LEAST_LIKENESS)
    return _whole_words(wanted, plain, found.dest_start, found.dest_end) if found else None


def _plain(text: str) -> str:
    """Of the same length, so that offsets carry over."""
    return "".join(character.lower()[0] for character in text.translate(PLAIN))


def _whole_words(wanted: str, text: str, start: int, end: int) -> Span | None:
    """The match is as long as the quote, so its ends move to the nearby words that fit best."""
    from rapidfuzz.fuzz import ratio

    words = [word.span() for word in WORD.finditer(text)]
    starts = [first for first, _ in words if abs(first - start) <= LEEWAY]
    ends = [last for _, last in words if abs(last - end) <= LEEWAY]
    spans = [(first, last) for first in starts for last in ends if first < last]
    return max(spans, key=lambda span: ratio(wanted, text[slice(*span)]), default=None)
