"""Every two judges' differences on one task."""

from butfor.results.formatting import describe, interval, number
from butfor.results.report.parts import Cell, Table, key_of
from butfor_services.metrics.figures import Comparison, Metrics

NAMES = {
    "oa": "OA",
    "cbi": "CBI",
    "cbi_size": "Size of CBI",
    "bias": "Illusion",
    "causal": "Causal, %",
    "faulty": "Faulty, %",
}


def comparison_table(task: str, metrics: Metrics) -> list[Table]:
    rows = [row for row in metrics.comparisons if row.task == task]
    if not rows:
        return []
    note = "The change from the first judge to the second, on the items that both decided."
    header = ["First", "Second", "Items", *(NAMES[name] for name in rows[0].changes)]
    if rows[0].p_value is not None:
        header += ["p", "Cohen's d"]
        note += " p is from Wilcoxon's signed-rank test, with related items averaged."
    cells = list(map(_cells, rows))
    return [Table(f"{task}: paired differences", note, header, cells, has_two_names=True)]


def _cells(row: Comparison) -> list[Cell]:
    key = key_of(row.task, row.first, row.second)
    cells = [
        Cell(describe(row.first)),
        Cell(describe(row.second)),
        Cell(f"{row.items:,}", row.items),
    ]
    for change in row.changes.values():
        cells.append(Cell(number(change, signed=True), change, interval(change, signed=True), key))
    if row.p_value is not None:
        size = "" if row.effect_size is None else f"{row.effect_size:+.2f}"
        cells += [Cell(f"{row.p_value:.2g}"), Cell(size, row.effect_size)]
    return cells
