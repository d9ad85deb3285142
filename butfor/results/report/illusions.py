"""The sections on the illusion of causality, after Carro et al."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from butfor.results.formatting import MISSING, describe, number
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
    key_of,
    listing,
)
from butfor_services.metrics.figures import ALL, ClaimRow, Metrics, ScoreRow
from butfor_shared.messages import Sweep
from butfor_shared.messages.verdicts import CLAIMS


def illusion_sections(metrics: Metrics, sweeps: Sequence[Sweep]) -> Iterator[Section]:
    for task, rows in by(metrics.scores, lambda row: row.task).items():
        parts = [*_summary(task, rows), *_distributions(task, rows), *_statistics(task, rows)]
        yield Section(task.capitalize(), [*parts, *comparison_table(task, metrics)])
    for task, claims in by(metrics.claims, lambda row: row.task).items():
        yield Section(task.capitalize(), [*_claims(task, claims), *comparison_table(task, metrics)])


def _summary(task: str, rows: list[ScoreRow]) -> list[Table]:
    found = {(row.judge, row.subset): row for row in rows}

    def bias_on(subset: str) -> Callable[[ScoreRow], Cell]:
        def cell(row: ScoreRow) -> Cell:
            part = found.get((row.judge, subset))
            return figure_cell(part, "bias") if part else Cell(MISSING)

        return cell

    sources = ("published", "fresh")
    has_both = {row.subset for row in rows if row.source == "run"}.issuperset(sources)
    columns: dict[str, Callable[[ScoreRow], Cell]] = {
        "Bias": partial(figure_cell, name="bias"),
        **{f"Bias on {source} items": bias_on(source) for source in sources if has_both},
        "Sensitivity": partial(figure_cell, name="sensitivity"),
    }
    note = (
        "Bias is the mean size of the score where there is no effect, and should be 0. Sensitivity "
        "is how much higher real effects score than fresh null ones. A yes counts as 100."
    )
    if task == "contingency":
        columns |= {
            "Outcome density": partial(figure_cell, name="outcome_density"),
            "Cause density": partial(figure_cell, name="cause_density"),
        }
        note += (
            " An ideal judge's sensitivity is 50. A density's figure is the rise in the score of "
            "null lists as that density goes from 20% to 80%, and should be 0."
        )
    chosen = [row for row in rows if row.subset == ALL and row.source != "reference"]
    return listing(f"{task}: bias and sensitivity", note, chosen, columns)


def _distributions(task: str, rows: list[ScoreRow]) -> Iterator[Histograms]:
    titles = {
        "published": "scores on the published items, where the right answer is 0",
        "fresh, null": "scores on fresh items with no effect",
        "fresh, real": "scores on fresh items with a real effect",
    }
    for subset, title in titles.items():
        chosen = [row for row in rows if row.subset == subset and row.histogram]
        # The first ten bins are the negative scores, which are drawn only if there are any.
        skip = 0 if any(sum(row.histogram[:10]) for row in chosen) else 10
        if chosen:
            counts = [(describe(row.judge), row.histogram[skip:]) for row in chosen]
            yield Histograms(f"{task}: {title}", 10 * skip - 100, counts)


def _statistics(task: str, rows: list[ScoreRow]) -> list[Table]:
    columns: dict[str, Callable[[ScoreRow], Cell]] = {
        "Mean": partial(figure_cell, name="mean"),
        "SD": partial(figure_cell, name="sd"),
        "Median": partial(figure_cell, name="median"),
        "Zeros, %": partial(figure_cell, name="zeros"),
        "Mean absolute error": partial(figure_cell, name="error"),
    }
    chosen = [row for row in rows if row.subset not in {ALL, "fresh"}]
    note = "The recorded models' answers are those published by Carro et al., on the same items."
    return listing(f"{task}: scores", note, chosen, columns)


def _claims(task: str, rows: list[ClaimRow]) -> list[Bars | Table]:
    bars = [
        (f"{describe(row.judge)}, {row.subset}", [row.claims[kind] for kind in CLAIMS])
        for row in rows
        if row.subset != ALL and "," not in row.subset and row.claims
    ]

    def share(kind: str) -> Callable[[ClaimRow], Cell]:
        def cell(row: ClaimRow) -> Cell:
            key = key_of(row.task, row.subset, row.judge, f"claim: {kind}")
            return Cell(number(row.claims.get(kind)), row.claims.get(kind), examples=key)

        return cell

    columns: dict[str, Callable[[ClaimRow], Cell]] = {
        "Causal, %": partial(figure_cell, name="causal"),
        "Sensitivity": partial(figure_cell, name="sensitivity"),
        **{f"{kind.capitalize()}, %": share(kind) for kind in CLAIMS},
    }
    note = (
        "Unless an abstract reports an experiment, no headline should be causal. Sensitivity is "
        "how much more often experiments get a causal one. One classifier labels all headlines, "
        "the recorded ones too. The abstracts' cues are derived by phrase rules, since the "
        f"authors' flags were not published. {paper.CARRO_HEADLINES}"
    )
    charts = [Bars(f"{task}: what they claim, %", CLAIMS, bars)] if bars else []
    return [*charts, *listing(f"{task}: claims", note, rows, columns)]
