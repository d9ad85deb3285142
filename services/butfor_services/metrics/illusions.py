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
MEASURED = {"scores": "bias", "claims": "causal", "summaries": "faulty"}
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
    """On an experiment a causal claim is right, so those are kept out of the others' shares."""
    is_experiment = table.items().label == 1
    for judge in table.judges:
        for subset, part in table.split(table.ratings(judge)):
            decided = part.where(part.decided)
            counted = decided
            if not is_experiment[part.item].all():
                counted = decided.where(~is_experiment[decided.item])
            yield ClaimRow(
                **dict(table.row(judge, subset, part)),
                claims=_claim_shares(counted),
                causal=mean_of(table, counted, counted.value),
                sensitivity=_rise(table, decided, ~is_experiment, is_experiment),
            )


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
        changes={MEASURED[table.kind]: gap},
        p_value=_wilcoxon(change(mean)(sums[sums[:, 0, 1] > 0])),
        effect_size=gap.value / spread if spread else None,
    )


def _wilcoxon(differences: Array) -> float:
    """The two-sided p, which is exact for a small sample. Zeros are left out."""
    from scipy.stats import wilcoxon

    differences = differences[differences != 0]
    return float(wilcoxon(differences).pvalue) if len(differences) > 1 else 1.0


def _claim_shares(ratings: Ratings) -> dict[str, float]:
    if not len(ratings.item):
        return {}
    return {name: 100 * float(np.mean(ratings.claim == place)) for place, name in enumerate(CLAIMS)}


def _describe(table: VerdictTable, ratings: Ratings) -> dict[str, Any]:
    items, scores = table.items(), ratings.value.astype(float)
    null = ratings.where(items.label[ratings.item] == 0)
    known = ratings.where(~np.isnan(items.effect[ratings.item]))
    return {
        "mean": mean_of(table, ratings, scores, SIGNED),
        "sd": float(scores.std(ddof=1)) if len(scores) > 1 else None,
        "median": float(np.median(scores)),
        "zeros": 100 * float(np.mean(scores == 0)),
        "histogram": np.histogram(scores, BINS)[0].tolist(),
        "bias": mean_of(table, null, np.abs(null.value)),
        "error": mean_of(table, known, np.abs(known.value - items.effect[known.item])),
    }


def _contrasts(table: VerdictTable, ratings: Ratings) -> dict[str, Any]:
    """Within the fresh items, which differ in one thing at a time."""
    items, subsets = table.items(), table.subsets()
    if CONTROLS not in subsets:
        return {}
    is_control = subsets[CONTROLS][items.subsets]

    def rise_with(density: Array) -> Figure | None:
        return _rise(table, ratings, is_control & (density == 20), is_control & (density == 80))

    return {
        "sensitivity": _rise(table, ratings, is_control, items.label == 1),
        "outcome_density": rise_with(items.outcome_density),
        "cause_density": rise_with(items.cause_density),
    }


def _rise(table: VerdictTable, ratings: Ratings, low: Array, high: Array) -> Figure | None:
    """How much higher the values are on the `high` items than on the `low`."""
    parts = [ratings.where(side[ratings.item]) for side in (low, high)]
    sums = np.stack([_sums(table, part, part.value) for part in parts], axis=1)
    return estimate(change(mean), sums, SIGNED, are_counts=False)


def mean_of(
    table: VerdictTable, ratings: Ratings, values: Array, bounds: tuple[int, int] = (0, 100)
) -> Figure | None:
    return estimate(mean, _sums(table, ratings, values), bounds, are_counts=False)


def _sums(table: VerdictTable, ratings: Ratings, values: Array) -> Array:
    """Each cluster's total and count."""
    clusters = (table.items().cluster[ratings.item], len(table.clusters))
    return np.stack([sum_by(clusters, weights=values), sum_by(clusters)], axis=-1)
