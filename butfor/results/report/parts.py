"""What a report is made of. The templates know how to draw each of these."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from butfor.results.formatting import describe, gaps, interval, number
from butfor.results.spreadsheet import to_csv
from butfor_services.metrics.figures import Figure, Row, Who
from butfor_shared.ids import digest

R = TypeVar("R", bound=Row)


class Cell(NamedTuple):
    text: str
    figure: Figure | float | None = None
    detail: str = ""
    examples: str = ""
    tone: str = ""


@dataclass
class Table:
    title: str
    note: str
    header: Sequence[str]
    rows: list[list[Cell]] = field(default_factory=list)
    kind = "table"

    def has_figures(self, column: int) -> bool:
        return any(row[column].figure is not None for row in self.rows)

    @property
    def file_name(self) -> str:
        return re.sub(r"\W+", "-", self.title.lower()).strip("-") + ".csv"

    @property
    def csv(self) -> str:
        """A column of figures with intervals becomes three."""
        ranged = [
            any(isinstance(row[index].figure, Figure) for row in self.rows)
            for index in range(len(self.header))
        ]
        header = [
            f"{name}{end}"
            for name, has_range in zip(self.header, ranged, strict=True)
            for end in (("", " low", " high") if has_range else ("",))
        ]
        lines = (
            [
                v
                for cell, wide in zip(row, ranged, strict=True)
                for v in _values(cell)[: 1 + 2 * wide]
            ]
            for row in self.rows
        )
        return to_csv([header, *lines])

    @property
    def download(self) -> str:
        return "data:text/csv;base64," + b64encode(self.csv.encode("utf-8-sig")).decode()


class Series(NamedTuple):
    name: str
    figures: Sequence[Figure | None]


@dataclass
class Chart:
    """Points with intervals: one series for each judge, across the categories."""

    title: str
    categories: Sequence[str]
    series: Sequence[Series]
    signed: bool = False
    kind = "chart"


@dataclass
class Bars:
    """One stacked bar of shares for each name."""

    title: str
    legend: Sequence[str]
    bars: Sequence[tuple[str, Sequence[float]]]
    kind = "bars"


@dataclass
class Histograms:
    title: str
    low: int
    counts: Sequence[tuple[str, Sequence[int]]]
    kind = "histograms"


class Section(NamedTuple):
    title: str
    parts: Sequence[Any]


def cell_key(task: str, subset: str, who: Who) -> str:
    return digest(task, subset, *who)[:10]


def figure_cell(row: Row, figure: Figure | float | None, *, signed: bool = False) -> Cell:
    """A figure that leads to its examples. A signed one is tinted if it is clear of zero."""
    ranged = figure if isinstance(figure, Figure) else None
    key = cell_key(row.task, row.subset, row.who)
    tone = ("", "invents", "misses")[sign_of(ranged)] if signed else ""
    return Cell(number(figure, signed=signed), figure, interval(ranged, signed=signed), key, tone)


def sign_of(figure: Figure | None) -> int:
    """1 or -1 if the whole interval lies on that side of zero, else 0."""
    if figure is None or figure.low is None or figure.high is None:
        return 0
    return (figure.low > 0) - (figure.high < 0)


def listing(
    title: str, note: str, rows: Iterable[R], columns: dict[str, Callable[[R], Cell]]
) -> list[Table]:
    """A table with a line for each row, or no table if there are none."""
    table = Table(title, note, ["Judge", "Subset", "Verdicts", *columns, "Of these"])
    for row in rows:
        tone = "reference" if row.source == "reference" else ""
        names = [Cell(describe(row.who), tone=tone), Cell(row.subset), Cell(str(row.verdicts))]
        table.rows.append([*names, *(cell(row) for cell in columns.values()), Cell(gaps(row))])
    return [table] if table.rows else []


def by(rows: Iterable[R], key: Callable[[R], Any]) -> dict[Any, list[R]]:
    groups: dict[Any, list[R]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def _values(cell: Cell) -> list[object]:
    figure = cell.figure
    values = [figure.value, figure.low, figure.high] if isinstance(figure, Figure) else [figure]
    found = [None if value is None else round(value, 4) for value in values]
    return [cell.text if figure is None else found[0], *found[1:], None, None]
