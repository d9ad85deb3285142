"""Cuts a text down to the sentences that hold some events, or into parts."""

import re
from collections.abc import Iterable
from math import ceil

from butfor_shared.sentences import Span, split_sentences

EXCERPT_END = re.compile(
    r"""[.!?\n](?:(?<=\n)|(?<![A-Z][a-z].)(?<!\b[A-Za-z].)["”’')]?\s+(?![a-z]))"""
)
"""Excerpts go into prompts, and a paid answer is stored under its prompt's exact text. So this rule
must never change, and can't be `split_sentences`, which is tuned along with the keyless models."""
FARTHEST = 300
"""In characters. A sentence is cut this far from an event. Excerpts depend on it too."""
LONGEST_PART = 16_000
"""In characters. With the question and a graph for a reply, it fits in 8,192 tokens."""


def sentence_around(text: str, span: Span) -> Span:
    """The span, grown to the ends of the sentences that it lies in."""
    start, end = span
    low, high = _within_reach(text, span)
    for first, last in split_sentences(text[low:high]):
        if low + first < span[1] and span[0] < low + last:
            start, end = min(start, low + first), max(end, low + last)
    return start, end


def overlap(first: Span, second: Span) -> float:
    """The share of the shorter that is in both."""
    shared = min(first[1], second[1]) - max(first[0], second[0])
    return max(0, shared) / max(1, min(first[1] - first[0], second[1] - second[0]))


def excerpt(text: str, spans: Iterable[Span]) -> tuple[str, tuple[Span, ...]]:
    """The sentences in text order, with gaps marked, and where the spans now stand."""
    kept, moved, done = "", [], None
    for span in sorted(spans):
        start, end = _excerpt_around(text, span)
        if done is not None and start > done:
            kept += " " if text[done:start].isspace() else " [...] "
        start = max(start, done or 0)
        done = max(end, start)
        kept += text[start:done]
        moved.append((len(kept) - done + span[0], len(kept) - done + span[1]))
    return kept, tuple(moved)


def parts(text: str) -> list[Span]:
    """Of about equal length, and cut where a line or else a sentence ends, if one does nearby."""
    found, start = [], 0
    while (left := len(text) - start) > LONGEST_PART:
        end = start + left // ceil(left / LONGEST_PART)
        cuts = (text.rfind(mark, end - LONGEST_PART // 8, end) for mark in ("\n", ". ", " "))
        end = next((cut + 1 for cut in cuts if cut >= 0), end)
        found.append((start, end))
        start = end
    return [*found, (start, len(text))]


def _excerpt_around(text: str, span: Span) -> Span:
    start, end = _within_reach(text, span)
    for before in EXCERPT_END.finditer(text, start, span[0] + 1):
        if before.end() <= span[0]:
            start = before.end()
    if after := EXCERPT_END.search(text, span[1], end):
        end = after.start() + len(after[0].rstrip())
    return start, end


def _within_reach(text: str, span: Span) -> Span:
    return max(0, span[0] - FARTHEST), min(len(text), span[1] + FARTHEST)
