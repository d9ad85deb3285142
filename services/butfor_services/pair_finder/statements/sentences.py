"""A report as sentences of words, each with its place in the layout."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from butfor_shared.messages import Block
from butfor_shared.sentences import Span, split_sentences

WORD = re.compile(r"[^\s—]+")
LONGEST_SENTENCE = 100
"""In words. A longer one is read in pieces."""
NOT_PROSE = {"code", "caption"}


class Sentence(NamedTuple):
    words: list[Span]
    kind: str
    """That of its block, or "paragraph"."""
    opens_line: bool

    @property
    def span(self) -> Span:
        return self.words[0][0], self.words[-1][1]


def read_sentences(text: str, blocks: Sequence[Block]) -> Iterator[Sentence]:
    """Code, captions and lines with no letters, such as a timeline's times, are passed over."""
    blocks = [block for block in blocks if block.kind != "rejected"]
    starts = [block.start for block in blocks]
    previous_end = 0
    for start, end in split_sentences(text):
        place = bisect_right(starts, end - 1) - 1
        kind = blocks[place].kind if place >= 0 and start < blocks[place].end else "paragraph"
        if kind in NOT_PROSE or not any(map(str.isalpha, text[start:end])):
            continue
        opens_line = previous_end == 0 or "\n" in text[previous_end:start]
        previous_end = end
        words = [word.span() for word in WORD.finditer(text, start, end)]
        for first in range(0, len(words), LONGEST_SENTENCE):
            yield Sentence(words[first : first + LONGEST_SENTENCE], kind, opens_line and not first)


def blank_out(text: str, spans: Iterable[Span]) -> str:
    """With spaces, so that every offset still fits."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    return "".join(characters)
