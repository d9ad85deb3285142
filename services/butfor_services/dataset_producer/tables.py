"""Reads CSV and Excel tables as people save them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from butfor_services.dataset_producer.files import LARGEST_FILE, to_text
from butfor_shared.errors import BadInput

TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"}
HEADER_WITHIN = 30
CLOSING_FENCE = ["```"]
"""The last row of a table that was copied from a chat."""
Row = tuple[int, list[str]]
Rows = list[Row]


class NoHeader(BadInput):
    """No row names a wanted column."""


def heading(cell: str) -> str:
    """Jira heads a field's column "Custom field (Team)"."""
    return re.sub(r"(?i)^custom field \((.+)\)$", r"\1", cell.strip())


def column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading(cell).lower())


def read_table(content: bytes, suffix: str, wanted: Sequence[str]) -> tuple[list[str], Rows]:
    """The header, and the rows under it with their numbers.

    The header is the first row to name a wanted column, so a title may stand above it. That
    also settles the delimiter, or the sheet.
    """
    is_csv = suffix in {".csv", ".tsv"}
    readings = _delimited(to_text(content)) if is_csv else _sheets(content)
    found = [(start, rows) for rows in readings if (start := _header(rows, wanted))]
    if not found:
        names = " or ".join(map(repr, wanted[:3]))
        raise NoHeader(f"no column is headed {names}; name one so in the first row")
    if len(found) > 1 and not is_csv:
        raise BadInput(f"{len(found)} sheets have a {wanted[0]!r} column; keep one to a file")
    header, rows = max(found, key=lambda entry: len(entry[0]))
    return header, _body(header, rows)


def _delimited(text: str) -> Iterator[Iterator[Row]]:
    csv.field_size_limit(LARGEST_FILE)
    for delimiter in ",;\t|":
        yield _rows(text, delimiter)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """Strict, since a quote that is never closed would swallow the rows after it."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        yield from enumerate(reader, start=1)
    except csv.Error as error:
        raise BadInput(f"line {reader.line_num}: {error}; check the quotes up to there") from None


def _sheets(content: bytes) -> Iterator[Iterator[Row]]:
    from butfor_services.dataset_producer.workbooks import read_sheets

    for rows in read_sheets(content):
        yield enumerate(([as_text(cell) for cell in row] for row in rows), start=1)


def as_text(cell: object) -> str:
    is_whole = isinstance(cell, float) and cell.is_integer()
    return f"{cell:.0f}" if is_whole else str(cell).replace("\r\n", "\n")


def _header(rows: Iterator[Row], wanted: Sequence[str]) -> list[str] | None:
    with suppress(BadInput):  # Quotes look broken when the delimiter is the wrong one.
        for _, row in islice(rows, HEADER_WITHIN):
            if any(column_name(cell) in wanted for cell in row):
                return row
    return None


def _body(header: list[str], rows: Iterable[Row]) -> Rows:
    problems = []
    body = []
    for number, row in rows:
        if any(cell.strip() for cell in row[len(header) :]):
            problems.append(f"row {number} has more cells than the header; put its text in quotes")
        elif any(cell.strip() for cell in row) and row not in (header, CLOSING_FENCE):
            body.append((number, [*row, *[""] * len(header)][: len(header)]))
    if problems:
        raise BadInput(*problems)
    return body
