"""Cuts a text down to the sentences that hold some events, or into parts."""

import re
from collections.abc import Iterable
from math import ceil

Span = tuple[int, int]
# It starts with a set of characters, which `re` can scan for quickly.
SENTENCE_END = re.compile(
    r"""[.!?\n](?:(?<=\n)|(?<![A-Z][a-z].)(?<!\b[A-Za-z].)["”’')]?\s+(?![a-z]))"""
)
FARTHEST = 300
LONGEST_PART = 16_000
"""In characters. With the question and a graph for a reply, it fits in 8,192 tokens."""


def sentence_around(text: str, span: Span) -> Span:
    low, high = max(0, span[0] - FARTHEST), min(len(text), span[1] + FARTHEST)
    start = low
    for before in SENTENCE_END.finditer(text, low, span[0] + 1):
        start = before.end() if before.end() <= span[0] else start
    end = SENTENCE_END.search(text, span[1], high)
    return start, end.start() + len(end[0].rstrip()) if end else high


def overlap(first: Span, second: Span) -> float:
    """The share of the shorter that is in both."""
    shared = min(first[1], second[1]) - max(first[0], second[0])
    return max(0, shared) / max(1, min(first[1] - first[0], second[1] - second[0]))


def excerpt(text: str, spans: Iterable[Span]) -> tuple[str, tuple[Span, ...]]:
    """The sentences in text order, with gaps marked, and where the spans now stand."""
    kept, moved, done = "", [], None
    for span in sorted(spans):
        start, end = sentence_around(text, span)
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
