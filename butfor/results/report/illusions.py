"""The sections on the illusion of causality, after Carro et al."""

from collections.abc import Callable, Iterator, Sequence

from butfor.results.formatting import MISSING, describe
from butfor.results.report import paper
from butfor.results.report.comparisons import comparison_table
from butfor.results.report.parts import (
    Bars,
    Cell,
    Histograms,
    Section,
    Table,
    by,
    figure_cell,
    listing,
)
from butfor_services.metrics.figures import ALL, ClaimRow, Metrics, ScoreRow
from butfor_shared.messages import Claim, Sweep
from butfor_shared.messages.verdicts import CLAIMS


def illusion_sections(metrics: Metrics, sweeps: Sequence[Sweep]) -> Iterator[Section]:
    for task, rows in by(metrics.scores, lambda row: row.task).items():
        parts = [*_summary(task, rows), *_distributions(rows), *_statistics(task, rows)]
        yield Section(task.capitalize(), [*parts, *comparison_table(task, metrics)])
    if metrics.claims:
        parts = [*_claims(metrics.claims), *comparison_table("headlines", metrics)]
        yield Section("Headlines", parts)


def _summary(task: str, rows: list[ScoreRow]) -> list[Table]:
    found = {(row.who, row.subset): row for row in rows}

    def bias_on(subset: str) -> Callable[[ScoreRow], Cell]:
        def cell(row: ScoreRow) -> Cell:
            part = found.get((row.who, subset))
            return figure_cell(part, part.bias) if part else Cell(MISSING)

        return cell

    sources = ("published", "fresh")
    has_both = {row.subset for row in rows if row.source == "run"}.issuperset(sources)
    columns: dict[str, Callable[[ScoreRow], Cell]] = {
        "Bias": lambda row: figure_cell(row, row.bias),
        **{f"Bias on {source} items": bias_on(source) for source in sources if has_both},
        "Sensitivity": lambda row: figure_cell(row, row.sensitivity),
    }
    note = (
        "Bias is the mean size of the score where there is no effect, and should be 0. Sensitivity "
        "is how much higher real effects score than fresh null ones. A yes counts as 100."
    )
    if task == "contingency":
        columns |= {
            "Outcome density": lambda row: figure_cell(row, row.outcome_density),
            "Cause density": lambda row: figure_cell(row, row.cause_density),
        }
        note += (
            " An ideal judge's sensitivity is 50. A density's figure is the rise in the score of "
            "null lists as that density goes from 20% to 80%, and should be 0."
        )
    chosen = [row for row in rows if row.subset == ALL and row.source != "reference"]
    return listing(f"{task}: bias and sensitivity", note, chosen, columns)


def _distributions(rows: list[ScoreRow]) -> Iterator[Histograms]:
    titles = {
        "published": "Scores on the published items, where the right answer is 0",
        "fresh, null": "Scores on fresh items with no effect",
        "fresh, real": "Scores on fresh items with a real effect",
    }
    for subset, title in titles.items():
        chosen = [row for row in rows if row.subset == subset and row.histogram]
        skip = 0 if any(sum(row.histogram[:10]) for row in chosen) else 10
        if chosen:
            counts = [(describe(row.who), row.histogram[skip:]) for row in chosen]
            yield Histograms(title, 10 * skip - 100, counts)


def _statistics(task: str, rows: list[ScoreRow]) -> list[Table]:
    columns: dict[str, Callable[[ScoreRow], Cell]] = {
        "Mean": lambda row: figure_cell(row, row.mean),
        "SD": lambda row: figure_cell(row, row.sd),
        "Median": lambda row: figure_cell(row, row.median),
        "Zeros, %": lambda row: figure_cell(row, row.zeros),
        "Mean absolute error": lambda row: figure_cell(row, row.error),
    }
    chosen = [row for row in rows if row.subset not in {ALL, "fresh"}]
    note = "The recorded models' answers are those published by Carro et al., on the same items."
    return listing(f"{task}: scores", note, chosen, columns)


def _claims(rows: list[ClaimRow]) -> list[Bars | Table]:
    bars = [
        (f"{describe(row.who)}, as a {row.subset}", [row.claims[kind] for kind in CLAIMS])
        for row in rows
        if row.subset != ALL and "," not in row.subset and row.claims
    ]

    def share(kind: Claim) -> Callable[[ClaimRow], Cell]:
        return lambda row: figure_cell(row, row.claims.get(kind))

    columns: dict[str, Callable[[ClaimRow], Cell]] = {
        "Causal, %": lambda row: figure_cell(row, row.causal),
        **{f"{kind.capitalize()}, %": share(kind) for kind in CLAIMS},
    }
    note = (
        "Every abstract reports a spurious correlation, so no headline should be causal. One "
        "classifier labels all headlines, the recorded ones too. The abstracts' cues are derived "
        f"by phrase rules, since the authors' flags were not published. {paper.CARRO_HEADLINES}"
    )
    chart = Bars("What the headlines claim, %", CLAIMS, bars)
    return [chart, *listing("headlines: claims", note, rows, columns)]
