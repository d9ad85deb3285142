"""What a report is made of. The templates know how to draw each of these."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from butfor.results.formatting import MISSING, describe, gaps, interval, number
from butfor.results.spreadsheet import to_csv
from butfor_services.metrics.figures import Figure, PairRow, Row
from butfor_shared.ids import digest
from butfor_shared.messages.audits import JudgeId

R = TypeVar("R", bound=Row)
T = TypeVar("T")

LONGEST_STEM = 60


class Cell(NamedTuple):
    text: str
    figure: Figure | float | None = None
    detail: str = ""
    examples: str = ""
    """The key of the examples that it opens."""
    tone: str = ""
    also: tuple[tuple[str, float], ...] = ()
    """More columns, by name, that only the CSV has."""


@dataclass
class Part:
    title: str

    @property
    def file_stem(self) -> str:
        stem = re.sub(r"\W+", "-", self.title.lower()).strip("-")
        return stem if len(stem) <= LONGEST_STEM else f"{stem[:LONGEST_STEM]}-{digest(stem)[:6]}"


@dataclass
class Table(Part):
    note: str
    header: Sequence[str]
    rows: list[list[Cell]] = field(default_factory=list)
    has_two_names: bool = False
    """Whether it takes the first two columns to name a row."""
    most_shown: int | None = None
    """Further rows are only in the CSV."""
    folded: bool = False
    kind = "table"

    def has_figures(self, column: int) -> bool:
        return any(row[column].figure is not None for row in self.rows)

    @property
    def file_name(self) -> str:
        return f"{self.file_stem}.csv"

    @property
    def csv(self) -> str:
        """A column of figures with intervals becomes three. A missing number is an empty cell."""
        columns: dict[str, dict[int, object]] = {}
        for place, name in enumerate(self.header):
            for line, row in enumerate(self.rows):
                for column, value in _csv_fields(name, row[place]):
                    columns.setdefault(column, {})[line] = value
        lines = (
            [column.get(line) for column in columns.values()] for line in range(len(self.rows))
        )
        return to_csv([list(columns), *lines])


class Point(NamedTuple):
    figure: Figure | None
    examples: str = ""


class Series(NamedTuple):
    name: str
    points: Sequence[Point]


@dataclass
class Chart(Part):
    """Points with intervals: one series for each judge, across the categories."""

    axis: str
    categories: Sequence[str]
    series: Sequence[Series]
    signed: bool = False
    kind = "chart"


@dataclass
class Bars(Part):
    """One stacked bar of shares for each name."""

    legend: Sequence[str]
    bars: Sequence[tuple[str, Sequence[float]]]
    kind = "bars"


@dataclass
class Histograms(Part):
    low: int
    counts: Sequence[tuple[str, Sequence[int]]]
    kind = "histograms"


@dataclass
class Texts(Part):
    """Named texts, shown as they are."""

    texts: dict[str, str]
    kind = "texts"


class Section(NamedTuple):
    title: str
    parts: Sequence[Any]


def key_of(*names: object) -> str:
    """Names a list of examples."""
    return digest(*(list(name) if isinstance(name, JudgeId) else name for name in names))[:10]


def point(row: Row, name: str) -> Point:
    return Point(getattr(row, name), key_of(row.task, row.subset, row.judge, name))


def figure_cell(row: Row, name: str, *, signed: bool = False) -> Cell:
    """One of a row's figures. It opens examples of the verdicts that it counts."""
    figure, key = point(row, name)
    detail = interval(figure, signed=signed) if isinstance(figure, Figure) else ""
    return Cell(number(figure, signed=signed), figure, detail, key)


def counts_of(row: Row, prefix: str = "") -> tuple[tuple[str, float], ...]:
    counts = {"Undecided, %": row.undecided, "Failed, %": row.failed, "Narrowed, %": row.narrowed}
    if isinstance(row, PairRow) and row.labelled:
        counts |= {"Found": row.found, "Missed": row.missed}
        counts |= {"Invented": row.invented, "Rejected": row.rejected}
    return tuple((prefix + name, value) for name, value in counts.items())


def listing(
    title: str, note: str, rows: Iterable[R], columns: dict[str, Callable[[R], Cell]]
) -> list[Table]:
    """A table with a line for each row, or no table if there are none."""
    table = Table(title, note, ["Judge", "Subset", "Verdicts", *columns], has_two_names=True)
    for row in rows:
        judge = Cell(describe(row.judge), tone="reference" if row.source == "reference" else "")
        verdicts = Cell(
            f"{row.verdicts:,}",
            row.verdicts,
            detail=gaps(row).replace(", ", "\n"),
            examples=key_of(row.task, row.subset, row.judge, "undecided"),
            also=counts_of(row),
        )
        figures = [cell(row) for cell in columns.values()]
        table.rows.append([judge, Cell(row.subset), verdicts, *figures])
    return [table] if table.rows else []


def by(rows: Iterable[T], key: Callable[[T], Any]) -> dict[Any, list[T]]:
    groups: dict[Any, list[T]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def _csv_fields(name: str, cell: Cell) -> list[tuple[str, object]]:
    figure = cell.figure
    if figure is None:
        return [(name, None if cell.text == MISSING else cell.text), *cell.also]
    numbers: list[tuple[str, float | None]]
    if isinstance(figure, Figure):
        numbers = [(name, figure.value), (f"{name} low", figure.low), (f"{name} high", figure.high)]
    else:
        numbers = [(name, figure)]
    numbers += cell.also
    return [(column, None if value is None else round(value, 4)) for column, value in numbers]
