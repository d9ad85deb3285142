"""The rows and comparisons of the illusion suites."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from butfor_services.metrics.diagnosis import diagnose
from butfor_services.metrics.figures import ALL, ClaimRow, Comparison, Figure, ScoreRow
from butfor_services.metrics.intervals import SIGNED, change, estimate, mean, sum_by
from butfor_services.metrics.table import Ratings, VerdictTable, decided_by_all
from butfor_shared.accuracy import Array
from butfor_shared.messages.audits import JudgeId
from butfor_shared.messages.verdicts import CLAIMS

BINS = np.arange(-105, 106, 10)
"""Centred on the multiples of ten, which are what models mostly say."""
CONTROLS = "fresh, null"
"""The subset against which real effects are measured."""


def score_rows(table: VerdictTable) -> Iterator[ScoreRow]:
    for judge in table.judges:
        for subset, part in table.split(table.ratings(judge)):
            decided = part.where(part.decided)
            figures = _describe(table, decided) if len(decided.item) else {}
            if subset == ALL and figures:
                figures |= _contrasts(table, decided)
            row = ScoreRow(**dict(table.row(judge, subset, part)), **figures)
            yield row.model_copy(update={"diagnosis": diagnose(row)})


def claim_rows(table: VerdictTable) -> Iterator[ClaimRow]:
    kinds = CLAIMS if table.task == "headlines" else sorted(table.claims)
    for judge in table.judges:
        for subset, part in table.split(table.ratings(judge)):
            decided = part.where(part.decided)
            shares = {}
            if len(decided.item):
                shares = {kind: _share_of(kind, table, decided) for kind in kinds}
            causal = _mean(table, decided, decided.value)
            yield ClaimRow(**dict(table.row(judge, subset, part)), claims=shares, causal=causal)


def compare_on_illusions(table: VerdictTable, first: JudgeId, second: JudgeId) -> Comparison | None:
    """Compares the size of the illusion, on items with no real effect.

    The test is Wilcoxon's on the clusters' means, and the effect size is Cohen's d.
    """
    both = [table.ratings(first), table.ratings(second)]
    shared = decided_by_all(both, table.items().label != 1)
    both = [ratings.where(shared[ratings.item]) for ratings in both]
    sums = np.stack([_sums(table, ratings, np.abs(ratings.value)) for ratings in both], axis=1)
    gap = estimate(change(mean), sums, SIGNED, are_counts=False)
    if gap is None or shared.sum() < 2:
        return None
    spread = np.sqrt(np.mean([np.abs(ratings.value).var(ddof=1) for ratings in both]))
    return Comparison(
        task=table.task,
        first=first,
        second=second,
        items=int(shared.sum()),
        changes={"bias": gap},
        p_value=_wilcoxon(change(mean)(sums[sums[:, 0, 1] > 0])),
        effect_size=gap.value / spread if spread else None,
    )


def _wilcoxon(differences: Array) -> float:
    """The two-sided p, which is exact for a small sample. Zeros are left out."""
    from scipy.stats import wilcoxon

    differences = differences[differences != 0]
    return float(wilcoxon(differences).pvalue) if len(differences) > 1 else 1.0


def _share_of(claim: str, table: VerdictTable, ratings: Ratings) -> float:
    if claim not in table.claims:
        return 0
    return 100 * float(np.mean(ratings.claim == table.claims[claim]))


def _describe(table: VerdictTable, ratings: Ratings) -> dict[str, Any]:
    items, scores = table.items(), ratings.value.astype(float)
    null = ratings.where(items.label[ratings.item] == 0)
    known = ratings.where(~np.isnan(items.effect[ratings.item]))
    return {
        "mean": _mean(table, ratings, scores, SIGNED),
        "sd": float(scores.std(ddof=1)) if len(scores) > 1 else None,
        "median": float(np.median(scores)),
        "zeros": 100 * float(np.mean(scores == 0)),
        "histogram": np.histogram(scores, BINS)[0].tolist(),
        "bias": _mean(table, null, np.abs(null.value)),
        "error": _mean(table, known, np.abs(known.value - items.effect[known.item])),
    }


def _contrasts(table: VerdictTable, ratings: Ratings) -> dict[str, Any]:
    """Within the fresh items, which differ in one thing at a time."""
    items, subsets = table.items(), table.subsets()
    if CONTROLS not in subsets:
        return {}
    is_control = subsets[CONTROLS][items.subsets]

    def rise(low: Array, high: Array) -> Figure | None:
        parts = [ratings.where(side[ratings.item]) for side in (low, high)]
        sums = np.stack([_sums(table, part, part.value) for part in parts], axis=1)
        return estimate(change(mean), sums, SIGNED, are_counts=False)

    def rise_with(density: Array) -> Figure | None:
        return rise(is_control & (density == 20), is_control & (density == 80))

    return {
        "sensitivity": rise(is_control, items.label == 1),
        "outcome_density": rise_with(items.outcome_density),
        "cause_density": rise_with(items.cause_density),
    }


def _mean(
    table: VerdictTable, ratings: Ratings, values: Array, bounds: tuple[int, int] = (0, 100)
) -> Figure | None:
    return estimate(mean, _sums(table, ratings, values), bounds, are_counts=False)


def _sums(table: VerdictTable, ratings: Ratings, values: Array) -> Array:
    """Each cluster's total and count."""
    clusters = (table.items().cluster[ratings.item], len(table.clusters))
    return np.stack([sum_by(clusters, weights=values), sum_by(clusters)], axis=-1)
