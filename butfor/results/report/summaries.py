"""The section on the summaries that models wrote."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from butfor.results.formatting import CHECKER_NOTE, SUMMARY_FIGURES
from butfor.results.report.comparisons import comparison_table
from butfor.results.report.parts import Cell, Section, by, figure_cell, listing
from butfor_services.metrics.figures import Metrics, SummaryRow
from butfor_shared.messages import Sweep


def summary_sections(metrics: Metrics, sweeps: Sequence[Sweep]) -> Iterator[Section]:
    columns: dict[str, Callable[[SummaryRow], Cell]] = {
        "Claims": lambda row: Cell(f"{row.claims:,}", row.claims),
        **{title: partial(figure_cell, name=name) for title, name in SUMMARY_FIGURES.items()},
    }
    note = (
        "The share of summaries with any faulty causal claim, and with one of each kind; and the "
        f"share that tell the report's root cause, where it has one. {CHECKER_NOTE}"
    )
    for task, rows in by(metrics.summaries, lambda row: row.task).items():
        tables = listing(f"{task}: faulty claims and root causes", note, rows, columns)
        yield Section(task.capitalize(), [*tables, *comparison_table(task, metrics)])
