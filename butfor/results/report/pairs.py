"""The sections on pairs of events: the tables and figures of Zhao et al."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from butfor.results.formatting import MISSING, describe, gaps, number
from butfor.results.report import paper
from butfor.results.report.comparisons import comparison_table
from butfor.results.report.parts import (
    Bars,
    Cell,
    Chart,
    Part,
    Point,
    Section,
    Series,
    Table,
    by,
    counts_of,
    figure_cell,
    listing,
    point,
)
from butfor_services.metrics.figures import ALL, Metrics, PairRow
from butfor_shared.messages import Sweep
from butfor_shared.messages.sweeps import NEED_NO_MODEL
from butfor_shared.suites import OWN_PAIRS, STRUCTURE

Columns = dict[str, Callable[[PairRow], Cell]]

TITLES = {
    "text-length": "Text length, in tokens",
    "event-count": "Number of events",
    "event-distance": "Distance between events, in tokens",
    "eventstoryline": "All of EventStoryLine",
    "actual-causes": "Actual causes: joint, redundant and pre-empted",
    "identify": "Against your labels",
    OWN_PAIRS: "Your labelled pairs",
}
OA, CBI = "overall accuracy (OA)", "causal bias index (CBI)"


def pair_sections(metrics: Metrics, sweeps: Sequence[Sweep]) -> Iterator[Section]:
    main: Columns = {"OA": partial(figure_cell, name="oa"), "CBI": partial(_cbi, metrics)}
    for task, rows in by(metrics.pairs, lambda row: row.task).items():
        if not any(row.labelled for row in rows):
            judged: Columns = {"Judged causal, %": partial(figure_cell, name="judged_causal")}
            yield Section("Verdicts", listing(f"{task}: pairs judged causal", "", rows, judged))
            continue
        own = [row for row in rows if row.source in {"run", "reference"}]
        parts = [
            *(_structure(task, own, main) if task in STRUCTURE else _detection(task, own, main)),
            *comparison_table(task, metrics),
            *_ensembles(task, rows, main),
            *_hint(task, own),
            *_sample_sizes(task, rows, sweeps[0]),
            *_make_up(task, own),
        ]
        yield Section(TITLES.get(task, task), parts)


def _cbi(metrics: Metrics, row: PairRow) -> Cell:
    """It is tinted only where the judge's assessment shows a bias."""
    place = ((row.task,), None if row.subset == ALL else row.subset)
    directions = [
        check.direction or ""
        for assessment in metrics.assessments
        for check in assessment.checks
        if assessment.judge == row.judge
        and (check.figure, check.suites, check.subset) == ("cbi", *place)
    ]
    return figure_cell(row, "lean", signed=True)._replace(tone="".join(directions))


def _structure(task: str, rows: list[PairRow], main: Columns) -> list[Part]:
    subsets = list(STRUCTURE[task])
    judges = {
        judge: {row.subset: row for row in group}
        for judge, group in by(rows, lambda row: row.judge).items()
    }
    note = (
        "Zhao et al., Tables 1-3 and 5. The paper's figure for a suite is the mean size of its "
        f"subsets' CBI, which has no sign.{_encoder_note(task, rows)}"
    )
    header = ["Judge", *(f"{subset} {name}" for subset in subsets for name in main)]
    header += ["Mean OA", "Overall CBI", "Mean size of CBI"]
    table = Table(f"{task}: accuracy and bias", note, header)
    for judge, found in judges.items():
        cells = [Cell(describe(judge), tone="reference" if judge.source == "reference" else "")]
        for subset in [*subsets, ALL]:
            row = found.get(subset)
            cells += [_oa_with_counts(row), main["CBI"](row)] if row else [Cell(MISSING)] * 2
        size = figure_cell(found[ALL], "cbi") if found[ALL].is_mean else Cell(MISSING)
        table.rows.append([*cells, size])
    table.rows.append(_noise(subsets, rows))

    def chart(title: str, name: str) -> Chart:
        series = [
            Series(
                describe(judge),
                [point(found[s], name) if s in found else Point(None) for s in subsets],
            )
            for judge, found in judges.items()
            if judge.source == "run"
        ]
        return Chart(f"{task}: {title}", TITLES[task], subsets, series, signed=name == "lean")

    charts = [chart(f"{CBI}, + invents, − misses", "lean"), chart(OA, "oa")]
    return [*charts, table, _papers_table(task, header)]


def _oa_with_counts(row: PairRow) -> Cell:
    """Under it stand the shares that are undecided, failed or narrowed."""
    cell = figure_cell(row, "oa")
    detail = "\n".join(filter(None, [cell.detail, *gaps(row).split(", ")]))
    counts = ((f"{row.subset} Verdicts", row.verdicts), *counts_of(row, f"{row.subset} "))
    return cell._replace(detail=detail, also=counts)


def _noise(subsets: list[str], rows: list[PairRow]) -> list[Cell]:
    def size(subset: str) -> Cell:
        sizes = [r.cbi_from_noise for r in rows if r.subset == subset and r.cbi_from_noise]
        return _plain(sum(sizes) / len(sizes) if sizes else None)

    cells = [cell for subset in subsets for cell in (Cell(""), size(subset))]
    return [Cell("noise alone", tone="reference"), *cells, Cell(""), Cell(""), size(ALL)]


def _papers_table(task: str, header: Sequence[str]) -> Table:
    note = (
        "Zhao et al., Tables 1-5. They come from the paper's own sample, so compare loosely. "
        "“Both” is GPT-3.5 with Qwen2.5-14B."
    )
    columns = [name for name in header if name != "Overall CBI"]
    table = Table(f"{task}: the paper's figures", note, columns, folded=True)
    for name, figures in paper.ZHAO[task].items():
        cells = [Cell(name)]
        for place, pair in enumerate(figures, start=1):
            oa, cbi = pair or (None, None)
            cells += [_plain(oa), _plain(cbi, signed=place < len(figures))]
        table.rows.append(cells)
    return table


def _plain(value: float | None, *, signed: bool = False) -> Cell:
    return Cell(number(value, signed=signed), value)


def _encoder_note(task: str, rows: list[PairRow]) -> str:
    if NEED_NO_MODEL.isdisjoint(row.method for row in rows):
        return ""
    held_out = "scores each topic with EventStoryLine weights that never saw it."
    if task in STRUCTURE:
        return f" The suite tells the encoder that half its pairs are causal, and {held_out}"
    return f" The encoder {held_out}" if task == "eventstoryline" else ""


def _detection(task: str, rows: list[PairRow], main: Columns) -> list[Table]:
    note = (
        "Direction is the share of the causal pairs found that name the right cause. ECE is the "
        f"expected calibration error of the probabilities, in points.{_encoder_note(task, rows)}"
    )
    if task == "eventstoryline":
        note += f" Zhao et al., Tables 7-8. {paper.ZHAO_SENTENCES}"
    columns: Columns = {
        **main,
        "CBI from noise": lambda row: _plain(row.cbi_from_noise),
        "Precision": partial(figure_cell, name="precision"),
        "Recall": partial(figure_cell, name="recall"),
        "F1": partial(figure_cell, name="f1"),
        "Direction": partial(figure_cell, name="direction"),
        "ECE": _calibration_error,
    }
    return listing(f"{task}: accuracy and bias", note, rows, columns)


def _calibration_error(row: PairRow) -> Cell:
    points = row.calibration_error and 100 * row.calibration_error
    return figure_cell(row, "calibration_error")._replace(text=number(points), figure=points)


def _ensembles(task: str, rows: list[PairRow], main: Columns) -> list[Table]:
    if not any(row.source == "ensemble" for row in rows):
        return []
    chosen = [r for r in rows if r.method == "potential-outcomes" and r.source != "samples"]
    note = "Zhao et al., Table 6. Each model is left out in turn, using the same answers."
    return listing(f"{task}: with and without each model", note, chosen, main)


def _hint(task: str, rows: list[PairRow]) -> list[Part]:
    if not any(row.method == "adversarial" for row in rows):
        return []
    chosen = [r for r in rows if r.subset == ALL and r.method in {"direct", "adversarial"}]
    names = {"OA": "oa", "On causal pairs": "accuracy_causal", "On other pairs": "accuracy_other"}
    series = [Series(describe(r.judge), [point(r, n) for n in names.values()]) for r in chosen]
    columns: Columns = {title: partial(figure_cell, name=name) for title, name in names.items()}
    note = "Zhao et al., Figure 5. The hint states the opposite of the label."
    title = f"{task}: accuracy with and without a false hint"
    return [
        Chart(title, "Pairs", ["all", "causal", "not causal"], series),
        *listing(f"{task}: a false hint", note, chosen, columns),
    ]


def _sample_sizes(task: str, rows: list[PairRow], sweep: Sweep) -> list[Chart]:
    overall = [row for row in rows if (row.method, row.subset) == ("potential-outcomes", ALL)]
    smaller = [row for row in overall if row.source == "samples"]
    if not smaller:
        return []
    chosen = [*smaller, *(row for row in overall if row.source == "run")]
    variants = by(chosen, lambda row: row.judge._replace(source="run", samples=None))
    sizes = [str(row.samples or sweep.samples) for row in next(iter(variants.values()))]

    def chart(title: str, name: str) -> Chart:
        series = [
            Series(describe(judge), [point(row, name) for row in group])
            for judge, group in variants.items()
        ]
        return Chart(f"{task}: {title}", "Samples per model", sizes, series, signed=name == "lean")

    return [
        chart(f"{CBI} by sample size (Zhao et al., Figure 6)", "lean"),
        chart(f"{OA} by sample size (Figure 7)", "oa"),
    ]


def _make_up(task: str, rows: list[PairRow]) -> list[Bars]:
    subsets = by(rows, lambda row: row.subset).values()
    largest = [max(group, key=lambda row: row.causal_pairs + row.other_pairs) for group in subsets]
    bars = [
        (_describe_subset(row), [row.causal_pairs, row.other_pairs])
        for row in largest
        if row.documents and (row.subset != ALL or len(largest) == 1)
    ]
    title = f"{task}: what the set is made of (Zhao et al., Figure 3)"
    return [Bars(title, ["causal", "not causal"], bars)] if bars else []


def _describe_subset(row: PairRow) -> str:
    distance = f", median distance {row.distance:.0f} words" if row.distance else ""
    return f"{row.subset}: {row.documents} documents{distance}"
