from butfor.results.formatting import describe, interval, number
from butfor.results.report.parts import Cell, Table, sign_of
from butfor_services.metrics.figures import Comparison, Metrics

NAMES = {"oa": "OA", "cbi": "Size of CBI", "bias": "Illusion"}


def comparison_table(task: str, metrics: Metrics) -> list[Table]:
    rows = [row for row in metrics.comparisons if row.task == task]
    if not rows:
        return []
    note = "The first judge less the second, on the items that both decided. Bold is clear of zero."
    header = ["First", "Second", "Items", *(NAMES[name] for name in rows[0].differences)]
    if rows[0].p_value is not None:
        header += ["p", "Cohen's d"]
        note += " p is from Wilcoxon's signed-rank test, with related items averaged."
    return [Table(f"{task}: paired differences", note, header, list(map(_cells, rows)))]


def _cells(row: Comparison) -> list[Cell]:
    cells = [Cell(describe(row.first)), Cell(describe(row.second)), Cell(str(row.items))]
    for gap in row.differences.values():
        tone = "clear" if sign_of(gap) else ""
        cells.append(Cell(number(gap, signed=True), gap, interval(gap, signed=True), tone=tone))
    if row.p_value is not None:
        size = "" if row.effect_size is None else f"{row.effect_size:+.2f}"
        cells += [Cell(f"{row.p_value:.2g}"), Cell(size, row.effect_size)]
    return cells
