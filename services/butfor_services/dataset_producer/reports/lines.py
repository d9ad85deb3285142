"""The one form that every format ends up in: lines, each of a kind."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from butfor_shared.messages.documents import Block

Kind = Literal["paragraph", "heading", "item", "row", "code", "caption"]

CELL_BORDER = " | "
BULLET = re.compile(
    r"(?:[•◦▪●○■□◻❏❑‣➢➤☐☑☒\uf0a7\uf0a8\uf0b7\uf0d8\uf0fe]|\[[ xX]\](?=\s))\s*(?:\| )?"
)
NUMBER_OR_DASH = re.compile(r"(?:\d{1,2}[.)]|\(?[a-w]\)|[-–*+])\s+(?:\| )?")
CAPTION = re.compile(r"(?:Figure|Fig\.|Table|Photo|Image|Chart|Graph) \d+[a-z]?(?:[.:]| [-–—]) ")
MOST_HEADING_WORDS = 14
MOST_TITLE_WORDS = 8
MOST_LABEL_WORDS = 4
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")


@dataclass(frozen=True)
class Line:
    """A paragraph, heading, list item, table row, caption or line of code."""

    text: str
    kind: Kind = "paragraph"
    level: int = 0


@dataclass(frozen=True)
class Report:
    text: str
    blocks: tuple[Block, ...] = ()
    meta: Mapping[str, Any] | None = None


def tidy(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def could_be_heading(text: str) -> bool:
    """Whether bold or large type makes it a heading, and not a stressed sentence."""
    is_short = len(text.split()) <= MOST_HEADING_WORDS
    return is_short and any(map(str.isalpha, text)) and not text.endswith((".", ",", ";", "!"))


def is_typed_title(text: str) -> bool:
    """Whether a line reads as a heading with nothing but its words to go by."""
    is_short = len(text.split()) <= (MOST_LABEL_WORDS if text.endswith(":") else MOST_TITLE_WORDS)
    is_field = ": " in text or "://" in text
    return is_short and text[:1].isupper() and not is_field and could_be_heading(text)


def join_lines(lines: Iterable[Line]) -> Report:
    """A blank line between them keeps each from being read as the rest of the one before."""
    shown = [line for line in map(_with_typed_kind, lines) if line.text]
    if not any(line.kind == "heading" for line in shown):
        shown = [*map(_as_title, shown[:-1]), *shown[-1:]]
    return Report("\n\n".join(line.text for line in shown), tuple(_blocks(shown)))


def _with_typed_kind(line: Line) -> Line:
    """People type bullets and captions where they could have used a style."""
    if line.kind == "code":
        return line
    if bullet := BULLET.match(line.text):
        line = replace(line, text=line.text[bullet.end() :])
    if line.kind == "paragraph" and (bullet or NUMBER_OR_DASH.match(line.text)):
        return Line(line.text, "item", 1)
    if line.kind in {"paragraph", "heading"} and CAPTION.match(line.text):
        return Line(line.text, "caption")
    return line


def _as_title(line: Line) -> Line:
    if line.kind == "paragraph" and is_typed_title(line.text):
        return Line(line.text, "heading", 1)
    return line


def _blocks(lines: Iterable[Line]) -> Iterator[Block]:
    start = 0
    for line in lines:
        end = start + len(line.text)
        if line.kind != "paragraph":
            yield Block(kind=line.kind, start=start, end=end, level=line.level)
        start = end + 2
