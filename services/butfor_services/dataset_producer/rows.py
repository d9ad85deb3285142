"""Turns a table's rows into documents. Rows that share an id, or else a text, are one."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from butfor_services.dataset_producer.marks import Span, as_events, unmark
from butfor_services.dataset_producer.records import Record
from butfor_services.dataset_producer.tables import Rows, column_name
from butfor_shared.errors import BadInput
from butfor_shared.messages import Pair

COLUMNS = ("id", "text", "event_a", "event_b", "causal")
LABELS = dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "causal"), True)
LABELS |= dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "non-causal"), False)


@dataclass
class Draft:
    id: str
    row: int
    text: str = ""
    spans: set[Span] = field(default_factory=set)
    labels: dict[tuple[Span, Span], bool | None] = field(default_factory=dict)
    is_sound: bool = True

    def add(self, text: str, marked: list[Span], cells: dict[str, str]) -> None:
        self.text = self.text or text
        if not self.text:
            raise BadInput("its text is empty; fill it in, or give it the id of an earlier row")
        if text and text != self.text:
            raise BadInput(f"id {self.id!r} has another text in row {self.row}; change one id")
        label = _label(cells["causal"])
        if cells["event_a"] or cells["event_b"]:
            a, b = (_locate(end, cells[end], self.text, marked) for end in ("event_a", "event_b"))
            self._pair(a, b, label)
        elif len(marked) == 2:
            self._pair(marked[0], marked[1], label)
        elif label is not None:
            raise BadInput("it has a label but no pair; fill in event_a and event_b")
        self.spans.update(marked)

    def fields(self) -> dict[str, Any]:
        events = as_events(self.spans)
        ids = {(event.start, event.end): event.id for event in events}
        pairs = [Pair(a=ids[a], b=ids[b], causal=label) for (a, b), label in self.labels.items()]
        return {"id": self.id, "text": self.text, "events": events or None, "pairs": pairs or None}

    def _pair(self, a: Span, b: Span, label: bool | None) -> None:
        if a == b:
            raise BadInput("event_a and event_b are the same words; name two different events")
        ends = (b, a) if (b, a) in self.labels else (a, b)
        if self.labels.setdefault(ends, label) != label:
            raise BadInput("an earlier row labels this pair otherwise, in either order; keep one")
        self.spans.update(ends)


def read_rows(header: list[str], rows: Rows, place: str, name: str) -> Iterator[Record]:
    columns = [column_name(cell) for cell in header]
    drafts: dict[tuple[str, str], Draft] = {}
    for number, row in rows:
        given = dict(zip(columns, row, strict=True))
        cells = {column: given.get(column, "").replace("\xa0", " ").strip() for column in COLUMNS}
        if not any(cells.values()):
            continue
        text, marked = unmark(cells["text"])
        key = (cells["id"], "" if cells["id"] else text)
        draft = drafts.setdefault(key, Draft(cells["id"] or f"{name}#{len(drafts) + 1}", number))
        try:
            draft.add(text, marked, cells)
        except BadInput as error:
            draft.is_sound = False
            yield f"{place}: row {number}", error
    if not drafts:
        raise BadInput("it has no rows under its header; add some, or leave it out")
    yield from ((f"{place}: row {d.row}", d.fields()) for d in drafts.values() if d.is_sound)


def _label(cell: str) -> bool | None:
    if cell and cell.lower() not in LABELS:
        raise BadInput(f"causal is {cell!r}; write yes or no, or leave it empty")
    return LABELS.get(cell.lower())


def _locate(column: str, cell: str, text: str, marked: list[Span]) -> Span:
    """Words name their only occurrence, or their only marked one. `storm#2` is the second."""
    if not (words := cell.strip("<> ")):
        raise BadInput(f"{column} is empty; give both event_a and event_b, or neither")
    found = _occurrences(words, text)
    if not found and (chosen := re.fullmatch(r"(.*\S) ?#([1-9]\d{0,5})", words)):
        found = _occurrences(chosen[1], text)[int(chosen[2]) - 1 :][:1]
    found = [span for span in found if span in marked] or found
    if not found:
        raise BadInput(f"{column} {words!r} is not in the text; copy whole words from it")
    if len(found) > 1:
        raise BadInput(
            f"{column} {words!r} occurs {len(found)} times in the text; write '{words}#1' for "
            f"the first or '{words}#2' for the second, or give more of its words"
        )
    return found[0]


def _occurrences(words: str, text: str) -> list[Span]:
    """Letter case, spacing, and the ways to write an accent or an apostrophe make no difference."""
    forms = {unicodedata.normalize("NFC", words), unicodedata.normalize("NFD", words), words}
    spaced = "|".join(r"\s+".join(map(re.escape, form.split())) for form in sorted(forms))
    either = re.sub("['’]", "['’]", spaced)
    pattern = rf"(?<!\w)(?:{either})(?![\w\u0300-\u036f])"
    return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]
