"""Every figure of a run in one table, with a row for each judge, suite, subset and figure."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from butfor.results.report.parts import Cell, Table
from butfor_services.metrics.figures import ClaimRow, Figure, Metrics, PairRow, Row

if TYPE_CHECKING:
    import pandas

NAMES = ("suite", "subset", "method", "models", "variant", "source", "samples", "figure")
NUMBERS = ("value", "low", "high", "verdicts", "undecided", "failed", "narrowed")
NOT_FIGURES = {*Row.model_fields, "is_mean", "histogram", "diagnosis", "lean", "cbi"}

Line = tuple[str | float | None, ...]


def as_dataframe(metrics: Metrics) -> "pandas.DataFrame":
    import pandas

    frame = pandas.DataFrame(list(_lines(metrics)), columns=[*NAMES, *NUMBERS])
    return frame.astype({"samples": "Int64", "value": float, "low": float, "high": float})


def as_table(metrics: Metrics) -> Table:
    rows = [
        [Cell(value) if isinstance(value, str) else Cell("", value) for value in line]
        for line in _lines(metrics)
    ]
    return Table("Figures", "", [*NAMES, *NUMBERS], rows)


def _lines(metrics: Metrics) -> Iterator[Line]:
    for row in metrics.rows:
        judge = (row.method, " + ".join(row.models), row.variant, row.source, row.samples)
        counts = (row.verdicts, row.undecided, row.failed, row.narrowed)
        for name, figure in _figures(row).items():
            yield (row.task, row.subset, *judge, name, *_numbers(figure), *counts)


def _numbers(figure: Figure | float | None) -> Line:
    if isinstance(figure, Figure):
        return figure.value, figure.low, figure.high
    return figure, None, None


def _figures(row: Row) -> dict[str, Figure | float | None]:
    """Here `cbi` always has its sign."""
    figures = {name: value for name, value in row if name not in NOT_FIGURES}
    if isinstance(row, PairRow):
        figures["cbi"] = row.lean
        if row.is_mean:
            figures["cbi_mean_size"] = row.cbi
    if isinstance(row, ClaimRow):
        del figures["claims"]
        figures |= {f"claim_{kind}": share for kind, share in row.claims.items()}
    return figures
