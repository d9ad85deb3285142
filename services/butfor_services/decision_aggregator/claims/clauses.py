"""Split a text into clauses of lower-case words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# A full stop ends a clause only after three letters, which spares "vs." and "U.S.".
_BREAK = re.compile(
    r"([?!:;|\u2014]|\s[-\u2013]{1,2}\s|(?<=[^\W\d]{3})\.\s|\b(?:but|whereas|although|though)\b)"
)
_WORD = re.compile(r"[^\W_]+(?:[-'][^\W_]+)*|,")
_SPELLINGS = {
    "\u2019": "'",
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
}


@dataclass(frozen=True)
class Clause:
    words: list[str]
    is_question: bool


def split(text: str) -> Iterator[Clause]:
    """The clauses that have words in them. A comma counts as a word."""
    text = text.lower()
    for short, in_full in _SPELLINGS.items():
        text = text.replace(short, in_full)
    parts = _BREAK.split(text)
    for part, end in zip(parts[::2], [*parts[1::2], ""], strict=True):
        if words := _WORD.findall(part):
            yield Clause(words, is_question=end == "?")
