"""The structure that typed text shows, found without changing the text.

A block covers its words, and leaves out the bullet, number or markup before them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from butfor_services.dataset_producer.reports import jira, plain, ticks
from butfor_services.dataset_producer.reports.lines import (
    CAPTION,
    Kind,
    Line,
    could_be_heading,
    is_typed_title,
)
from butfor_shared.messages.documents import Block
from butfor_shared.sentences import Span

LONGEST_BARE_ROW = 400
"""A longer line with a bar or a tab in it is a paragraph."""

_FENCE = re.compile(r"```(?!.*`)|~~~+\w*$|\{(?:code|noformat)(?::[^{}]*)?\}")
_HEADING = re.compile(r"(?P<depth>#{1,6}(?= )|={1,6}(?=[^=].*=$))\s*|h(?P<number>[1-6])\. +")
_BOLD = re.compile(r"(\*\*|__)([^*_]+)\1:?")
_RULE = re.compile(r"([-=~^*#_])\1{2,}|[-|:+= ]{5,}")
_MARKER = re.compile(
    r"(?:[•◦▪●○■‣➢➤]\s*|(?:[-–+]|[*#]{1,4}|\d{1,2}[.)]|(?:\d{1,2}\.)+\d{1,2}|\(?[a-w]\))\s+)"
)
_BOX_OR_TIME = re.compile(r"[☐☑☒]|[\[(][ xX][\])] |\[?(?:\d{4}-\d\d-\d\d[ T])?\d\d?:\d\d")
_CELL_GAP = re.compile(r" \| |\S\t+\S")
_LOG_OR_COMMAND = re.compile(
    r"""(?:[\w.-]+@[\w.-]+:\S*[$#]|\$)\ \S
    | .{0,30}\d:\d\d:\d\d.{0,60}?(?:\b(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL)\b|\w\[\d+\]:)
    | Traceback\ \(most | File\ ".*",\ line\ \d | at\ [\w$.<>]+\(\S*\)$
    | [\w+/=]{60,}$""",
    re.VERBOSE,
)
_STRUCK = re.compile(r"~~(?=[^\s~])[^~\n]+~~|<(del|s|strike)>[^<]*</\1>|<!--[^<>]*-->")


@dataclass
class _Typed:
    """A line that isn't blank."""

    start: int
    text: str
    indent: int
    follows_blank: bool
    kind: Kind = "paragraph"
    level: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def mark(self, kind: Kind, level: int = 0, skip: int = 0) -> None:
        self.kind, self.level = kind, level
        self.start, self.text = self.start + skip, self.text[skip:]


def find_blocks(text: str) -> tuple[Block, ...]:
    lines = _lines(text)
    rejected = _rejected(text, lines)
    blocks = [Block(kind="rejected", start=start, end=end) for start, end in rejected]
    ahead = rejected[::-1]
    for line in lines:
        if line.kind != "paragraph":
            for start, end in _outside(line, ahead):
                blocks.append(Block(kind=line.kind, start=start, end=end, level=line.level))
    return tuple(sorted(blocks, key=lambda block: block.start))


def _lines(text: str) -> list[_Typed]:
    lines = list(_split(plain.unwrap(text)))
    _mark_fenced(lines)
    is_jira = jira.is_markup(text)
    indents: list[int] = []
    for line in lines:
        if line.kind == "paragraph":
            _mark_alone(line, is_jira)
        if line.kind == "item":
            indents = [*(indent for indent in indents if indent < line.indent), line.indent]
            line.level = len(indents)
    _mark_titles(lines)
    for before, line in pairwise(lines):
        is_hanging = line.indent > before.indent and not line.follows_blank
        if before.kind == "item" and line.kind == "paragraph" and is_hanging:
            line.mark("item", before.level)
            line.indent = before.indent
    return [line for line in lines if not _RULE.fullmatch(line.text)]


def _split(text: str) -> Iterator[_Typed]:
    start, follows_blank = 0, True
    for line in text.split("\n"):
        if words := line.strip():
            indent = len(line) - len(line.lstrip())
            yield _Typed(start + indent, words, indent, follows_blank)
        start, follows_blank = start + len(line) + 1, not words


def _mark_fenced(lines: list[_Typed]) -> None:
    """A fence that is never closed hides nothing."""
    opened = None
    for place, line in enumerate(lines):
        opens = _FENCE.match(line.text)
        closes = line.text.endswith(("```", "~~~", "{code}", "{noformat}"))
        if opened is None and opens:
            opened, closes = place, closes and opens.end() < len(line.text)
        if opened is not None and closes:
            for inside in lines[opened : place + 1]:
                inside.mark("code")
            opened = None


def _mark_alone(line: _Typed, is_jira: bool) -> None:
    """The kinds that show in the line itself. To Jira, # starts an item."""
    text = line.text
    if _RULE.fullmatch(text):
        return
    if (heading := _HEADING.match(text)) and not (is_jira and text.startswith("#")):
        line.mark("heading", int(heading["number"] or len(heading["depth"])), heading.end())
        line.text = line.text.rstrip("=# ")
    elif (bold := _BOLD.fullmatch(text)) and could_be_heading(bold[2]):
        line.mark("heading", 2, skip=2)
        line.text = bold[2]
    elif marker := _MARKER.match(text):
        line.mark("item", skip=marker.end())
    elif _LOG_OR_COMMAND.match(text):
        line.mark("code")
    elif text.startswith("|") or (len(text) <= LONGEST_BARE_ROW and _CELL_GAP.search(text)):
        line.mark("row")
    elif _BOX_OR_TIME.match(text):
        line.mark("item")
    elif CAPTION.match(text):
        line.mark("caption")


def _mark_titles(lines: list[_Typed]) -> None:
    """Headings that show only by their neighbours: underlined, or short and set apart."""
    for place, (line, after) in enumerate(pairwise(lines)):
        before = lines[place - 1] if place else None
        is_underlined = _RULE.fullmatch(after.text) and not after.follows_blank
        is_apart = before is None or line.follows_blank or before.text.endswith(".")
        is_lone_item = (
            line.kind == "item"
            and after.kind == "paragraph"
            and after.indent <= line.indent
            and (before is None or before.kind == "paragraph")
        )
        if line.kind != "paragraph" and not is_lone_item:
            continue
        if is_underlined and could_be_heading(line.text):
            line.mark("heading", 1 if after.text.startswith("=") else 2)
        elif after.text[0].islower() and not after.follows_blank:
            continue  # The sentence runs on.
        elif before is None and line.text[:1].isupper() and could_be_heading(line.text):
            line.mark("heading", 1)
        elif is_apart and is_typed_title(line.text):
            line.mark("heading", 2)


def _rejected(text: str, lines: list[_Typed]) -> list[Span]:
    """What is struck out or unticked, in order and with no overlap."""
    options = ticks.unticked([Line(line.text, line.kind) for line in lines])
    patterns = [_STRUCK, jira.STRUCK] if jira.is_markup(text) else [_STRUCK]
    spans: list[Span] = []
    for place, line in enumerate(lines):
        if line.kind == "code":
            continue
        struck = [match.span() for pattern in patterns for match in pattern.finditer(line.text)]
        done = 0
        for start, end in sorted([*options.get(place, ()), *struck]):
            if end > done:
                spans.append((line.start + max(start, done), line.start + end))
                done = end
    return spans


def _outside(line: _Typed, ahead: list[Span]) -> Iterator[Span]:
    """The parts of the line that aren't rejected. Uses up `ahead`, which is in reverse order."""
    start = line.start
    while ahead and ahead[-1][0] < line.end:
        first, last = ahead.pop()
        if first > start:
            yield start, first
        start = max(start, last)
    if start < line.end:
        yield start, line.end
