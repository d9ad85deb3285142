"""The sections on pairs of events: the tables and figures of Zhao et al."""

from collections.abc import Callable, Iterator, Sequence

from butfor.results.formatting import MISSING, describe, gaps, number
from butfor.results.report import paper
from butfor.results.report.comparisons import comparison_table
from butfor.results.report.parts import (
    Bars,
    Cell,
    Chart,
    Section,
    Series,
    Table,
    by,
    figure_cell,
    listing,
)
from butfor_services.metrics.figures import ALL, Figure, Metrics, PairRow
from butfor_shared.messages import Sweep

TITLES = {
    "text-length": "Text length, in tokens",
    "event-count": "Number of events",
    "event-distance": "Distance between events, in tokens",
    "eventstoryline": "All of EventStoryLine",
    "identify": "Against your labels",
}
OA_AND_CBI: dict[str, Callable[[PairRow], Cell]] = {
    "OA": lambda row: figure_cell(row, row.oa),
    "CBI": lambda row: figure_cell(row, row.cbi, signed=not row.is_mean),
}


def pair_sections(metrics: Metrics, sweeps: Sequence[Sweep]) -> Iterator[Section]:
    for task, rows in by(metrics.pairs, lambda row: row.task).items():
        if not any(row.causal_pairs or row.other_pairs for row in rows):
            yield Section("Verdicts", _unlabelled(task, rows))
            continue
        own = [row for row in rows if row.source in {"run", "reference"}]
        main = _structure(task, own) if task in paper.SUBSETS else _detection(task, own)
        extras = [*_ensembles(task, rows), *_hint(task, own), *_sample_sizes(rows, sweeps[0])]
        parts = [*main, *comparison_table(task, metrics), *extras, *_make_up(own)]
        yield Section(TITLES.get(task, task), parts)


def _structure(task: str, rows: list[PairRow]) -> list[Chart | Table]:
    subsets = [*paper.SUBSETS[task], ALL]
    judges = {who: {r.subset: r for r in group} for who, group in by(rows, lambda r: r.who).items()}
    table = Table(
        f"{task}: accuracy and bias",
        "Zhao et al., Tables 1-3 and 5. The last pair of columns holds the means of OA and of the "
        "size of CBI. The paper's rows are on its own sample, so compare loosely.",
        ["Judge", *(f"{s} {name}" for s in [*subsets[:-1], "Mean"] for name in OA_AND_CBI)],
    )
    for who, found in judges.items():
        cells = [
            _with_gaps(cell(found[subset]), found[subset], name)
            if subset in found
            else Cell(MISSING)
            for subset in subsets
            for name, cell in OA_AND_CBI.items()
        ]
        tone = "reference" if who.source == "reference" else ""
        table.rows.append([Cell(describe(who), tone=tone), *cells])
    table.rows += [_noise(subsets, rows), *_papers_rows(task)]
    ours = {who: found for who, found in judges.items() if who.source == "run"}

    def chart(title: str, name: str) -> Chart:
        series = [
            Series(describe(who), [getattr(found.get(s), name, None) for s in subsets[:-1]])
            for who, found in ours.items()
        ]
        return Chart(title, subsets[:-1], series, signed=name == "cbi")

    return [
        chart("CBI: above zero invents causes, below misses them", "cbi"),
        chart("OA", "oa"),
        table,
    ]


def _with_gaps(cell: Cell, row: PairRow, column: str) -> Cell:
    """Under each subset's OA stand the shares that are undecided, failed or narrowed."""
    lines = [cell.detail, *gaps(row).split(", ")] if column == "OA" else [cell.detail]
    return cell._replace(detail="\n".join(filter(None, lines)))


def _noise(subsets: list[str], rows: list[PairRow]) -> list[Cell]:
    cells = [Cell("noise alone", tone="reference")]
    for subset in subsets:
        sizes = [r.cbi_from_noise for r in rows if r.subset == subset and r.cbi_from_noise]
        noise = sum(sizes) / len(sizes) if sizes else None
        cells += [Cell(""), Cell(number(noise), noise)]
    return cells


def _papers_rows(task: str) -> Iterator[list[Cell]]:
    for name, figures in paper.ZHAO[task].items():
        cells = [Cell(f"the paper's {name}", tone="reference")]
        for place, pair in enumerate(figures):
            oa, cbi = pair or (None, None)
            cells += [Cell(number(oa), oa), Cell(number(cbi, signed=place < 3), cbi)]
        yield cells


def _detection(task: str, rows: list[PairRow]) -> list[Table]:
    note = (
        "OA is balanced accuracy. Direction is the share of the causal pairs found that name the "
        "right cause. ECE is the expected calibration error of the probabilities, in points."
    )
    if task == "eventstoryline":
        note += f" Zhao et al., Tables 7-8. {paper.ZHAO_SENTENCES}"
    columns = {
        **OA_AND_CBI,
        "CBI from noise": lambda row: figure_cell(row, row.cbi_from_noise),
        "Precision": lambda row: figure_cell(row, row.precision),
        "Recall": lambda row: figure_cell(row, row.recall),
        "F1": lambda row: figure_cell(row, row.f1),
        "Direction": lambda row: figure_cell(row, row.direction),
        "ECE": lambda row: figure_cell(row, row.calibration_error and 100 * row.calibration_error),
    }
    return listing(f"{task}: accuracy and bias", note, rows, columns)


def _unlabelled(task: str, rows: list[PairRow]) -> list[Table]:
    columns = {"Judged causal, %": lambda row: figure_cell(row, row.judged_causal)}
    return listing(f"{task}: pairs judged causal", "", rows, columns)


def _ensembles(task: str, rows: list[PairRow]) -> list[Table]:
    if not any(row.source == "ensemble" for row in rows):
        return []
    chosen = [r for r in rows if r.method == "potential-outcomes" and r.source != "samples"]
    note = "Zhao et al., Table 6. Each model is left out in turn, using the same answers."
    return listing(f"{task}: with and without each model", note, chosen, OA_AND_CBI)


def _hint(task: str, rows: list[PairRow]) -> list[Chart | Table]:
    if not any(row.method == "adversarial" for row in rows):
        return []
    chosen = [r for r in rows if r.subset == ALL and r.method in {"direct", "adversarial"}]
    series = [Series(describe(r.who), [r.oa, r.accuracy_causal, r.accuracy_other]) for r in chosen]
    columns = {
        "OA": OA_AND_CBI["OA"],
        "On causal pairs": lambda row: figure_cell(row, row.accuracy_causal),
        "On other pairs": lambda row: figure_cell(row, row.accuracy_other),
    }
    note = "Zhao et al., Figure 5. The hint states the opposite of the label."
    return [
        Chart("Accuracy with and without a false hint", ["all", "causal", "not causal"], series),
        *listing(f"{task}: a false hint", note, chosen, columns),
    ]


def _sample_sizes(rows: list[PairRow], sweep: Sweep) -> list[Chart | Table]:
    chosen = [
        row.model_copy(update={"samples": row.samples or sweep.samples})
        for source in ("samples", "run")
        for row in rows
        if (row.method, row.subset, row.source) == ("potential-outcomes", ALL, source)
    ]
    if not any(row.source == "samples" for row in chosen):
        return []
    variants = by(chosen, lambda row: row.who._replace(source="run", samples=None))
    sizes = [str(row.samples) for row in next(iter(variants.values()))]

    def chart(title: str, name: str) -> Chart:
        series: list[Series] = []
        for who, group in variants.items():
            figures: list[Figure | None] = [getattr(row, name) for row in group]
            series.append(Series(describe(who), figures))
        return Chart(title, sizes, series, signed=name == "cbi" and not chosen[0].is_mean)

    return [
        chart("CBI by samples per model (Zhao et al., Figure 6)", "cbi"),
        chart("OA by samples per model (Figure 7)", "oa"),
    ]


def _make_up(rows: list[PairRow]) -> list[Bars]:
    largest = [
        max(group, key=lambda r: r.causal_pairs) for group in by(rows, lambda r: r.subset).values()
    ]
    bars = [
        (
            f"{row.subset}: {row.documents} documents, median distance {row.distance:.0f} words",
            [row.causal_pairs, row.other_pairs],
        )
        for row in largest
        if row.distance is not None and (row.subset != ALL or len(largest) == 1)
    ]
    return [Bars("What the set is made of (Zhao et al., Figure 3)", ["causal", "not causal"], bars)]
