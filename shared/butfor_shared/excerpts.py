"""Cuts a text down to the sentences that hold some events."""

import re
from collections.abc import Iterable

Span = tuple[int, int]
# It starts with a set of characters, which `re` can scan for quickly.
SENTENCE_END = re.compile(
    r"""[.!?\n](?:(?<=\n)|(?<![A-Z][a-z].)(?<!\b[A-Za-z].)["”’')]?\s+(?![a-z]))"""
)
FARTHEST = 300


def sentence_around(text: str, span: Span) -> Span:
    low, high = max(0, span[0] - FARTHEST), min(len(text), span[1] + FARTHEST)
    start = low
    for before in SENTENCE_END.finditer(text, low, span[0] + 1):
        start = before.end() if before.end() <= span[0] else start
    end = SENTENCE_END.search(text, span[1], high)
    return start, end.start() + len(end[0].rstrip()) if end else high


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
