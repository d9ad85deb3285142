"""Turns a table's rows into documents. Rows that share an id, or else a text, are one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from butfor_services.dataset_producer import meta, reports
from butfor_services.dataset_producer.columns import Cells, Columns
from butfor_services.dataset_producer.marks import as_events, unmark
from butfor_services.dataset_producer.phrases import Phrases
from butfor_services.dataset_producer.records import Fields, Reading, Record, from_report, identity
from butfor_services.dataset_producer.reports.layout import find_blocks
from butfor_services.dataset_producer.tables import Rows
from butfor_shared.errors import BadInput
from butfor_shared.messages import Pair
from butfor_shared.messages.documents import LONGEST_TEXT
from butfor_shared.sentences import Span

LABELS = dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "causal"), True)
LABELS |= dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "non-causal"), False)


@dataclass
class Draft:
    id: str
    default_id: str
    row: int
    others: dict[str, str | list[str]]
    text: str = ""
    spans: set[Span] = field(default_factory=set)
    labels: dict[tuple[Span, Span], bool | None] = field(default_factory=dict)
    slices: dict[tuple[Span, Span], dict[str, str]] = field(default_factory=dict)
    is_sound: bool = True

    def add(self, text: str, marked: list[Span], cells: Cells) -> None:
        self.text = self.text or text
        if not self.text:
            raise BadInput("its text is empty; fill it in, or give it the id of an earlier row")
        if text and text != self.text:
            raise BadInput(f"id {self.id!r} has another text in row {self.row}; change one id")
        if cells.event_a or cells.event_b:
            a = self._locate("event_a", cells.event_a, marked)
            self._pair(a, self._locate("event_b", cells.event_b, marked), cells)
        elif len(marked) == 2:
            self._pair(marked[0], marked[1], cells)
        elif _label(cells.causal) is not None:
            raise BadInput(
                "it has a label but no pair; fill in event_a and event_b, or put just two "
                "events in <angle brackets>"
            )
        self.spans.update(marked)

    def fields(self, reading: Reading, orders: frozenset[bool]) -> dict[str, Any]:
        fields = identity(self.id, self.default_id) | {"text": self.text}
        if not self.spans:
            blocks = find_blocks(self.text) if len(self.text) <= LONGEST_TEXT else ()
            return fields | {"blocks": blocks, "meta": meta.describe(self.others, orders=orders)}
        events = as_events(self.spans)
        ids = {(event.start, event.end): event.id for event in events}
        slices = self.slices if reading.slices else {}
        pairs = [
            Pair(a=ids[a], b=ids[b], causal=label, slices=slices.get((a, b), {}))
            for (a, b), label in self.labels.items()
        ]
        return fields | {"events": events, "pairs": pairs or None}

    def _pair(self, a: Span, b: Span, cells: Cells) -> None:
        if a == b:
            raise BadInput("event_a and event_b are the same words; name two different events")
        ends, label = (b, a) if (b, a) in self.labels else (a, b), _label(cells.causal)
        if self.labels.setdefault(ends, label) != label:
            raise BadInput("an earlier row labels this pair otherwise, in either order; keep one")
        slices = {name: _as_slice(cell) for name, cell in cells.others.items()}
        self.slices.setdefault(ends, slices)
        self.spans.update(ends)

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases(self.text)

    def _locate(self, column: str, cell: str, marked: list[Span]) -> Span:
        """Words name their only occurrence, or their only marked one. `storm#2` is the second."""
        if not (words := cell.strip("<> ")):
            raise BadInput(f"{column} is empty; give both event_a and event_b, or neither")
        found = self._phrases.find(words)
        if not found and (chosen := re.fullmatch(r"(.*\S) ?#([1-9]\d{0,5})", words)):
            found = self._phrases.find(chosen[1])[int(chosen[2]) - 1 : int(chosen[2])]
        if marked:
            found = sorted(set(marked).intersection(found)) or found
        if not found:
            raise BadInput(f"{column} {words!r} is not in the text; copy whole words from it")
        if len(found) > 1:
            raise BadInput(
                f"{column} {words!r} occurs {len(found)} times in the text; write '{words}#1' for "
                f"the first or '{words}#2' for the second, or give more of its words"
            )
        return found[0]


def read_rows(
    header: list[str], rows: Rows, place: str, name: str, reading: Reading
) -> Iterator[Record]:
    columns = Columns(header, reading.text_columns)
    read = [(number, columns.read(row)) for number, row in rows]
    filled = [(number, cells) for number, cells in read if not cells.is_blank]
    if not filled:
        raise BadInput("it has no rows under its header; add some, or leave it out")
    orders = meta.orders_of(meta.written_date(cells.others) for _, cells in filled)
    if not columns.is_ticket:
        yield from _documents(filled, place, name, reading, orders)
        return
    for count, (number, cells) in enumerate(filled, start=1):
        fields = _ticket(cells, columns, f"{name}#{count}", reading, orders)
        yield f"{place}: row {number}", fields


def _documents(
    rows: list[tuple[int, Cells]], place: str, name: str, reading: Reading, orders: frozenset[bool]
) -> Iterator[Record]:
    # A label with no events named can only be about marks, there and in the document's other rows.
    bare = [cells for _, cells in rows if cells.causal and not (cells.event_a or cells.event_b)]
    marked_ids = {cells.id for cells in bare if cells.id}
    marked_texts = {cells.texts for cells in bare}
    drafts: dict[tuple[str, str], Draft] = {}
    for number, cells in rows:
        text = cells.texts[0][1] if cells.texts else ""
        has_marks = reading.marks or cells.id in marked_ids or cells.texts in marked_texts
        text, marked = unmark(text) if has_marks else (text, [])
        key = (cells.id, "" if cells.id else text)
        if key not in drafts:
            drafts[key] = Draft(cells.id, f"{name}#{len(drafts) + 1}", number, cells.others)
        try:
            drafts[key].add(text, marked, cells)
        except BadInput as error:
            drafts[key].is_sound = False
            yield f"{place}: row {number}", error
    for draft in drafts.values():
        if draft.is_sound:
            yield f"{place}: row {draft.row}", draft.fields(reading, orders)


def _ticket(
    cells: Cells, columns: Columns, name: str, reading: Reading, orders: frozenset[bool]
) -> Fields:
    """A lone field needs no heading."""
    texts = cells.texts if len(cells.texts) > 1 else [("", text) for _, text in cells.texts]
    try:
        report = reports.from_fields(cells.title, texts, is_jira=columns.is_jira)
    except BadInput as error:
        return error
    if not report.text:
        return BadInput("its text is empty; fill it in, or leave it out")
    described = meta.describe(cells.others, orders=orders)
    return identity(cells.id, name) | from_report(replace(report, meta=described), reading)


def _label(cell: str) -> bool | None:
    if cell and cell.lower() not in LABELS:
        raise BadInput(f"causal is {cell!r}; write yes or no, or leave it empty")
    return LABELS.get(cell.lower())


def _as_slice(cell: str | list[str]) -> str:
    return cell if isinstance(cell, str) else ", ".join(cell)
