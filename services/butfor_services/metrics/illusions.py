"""The rows and comparisons of the illusion suites."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from butfor_services.metrics.diagnosis import diagnose
from butfor_services.metrics.figures import ALL, ClaimRow, Comparison, Figure, ScoreRow
from butfor_services.metrics.inference import Array, wilcoxon
from butfor_services.metrics.intervals import SIGNED, difference, estimate, sum_by
from butfor_services.metrics.sheet import DECIDED, Items, Marks, Sheet, shared_items
from butfor_shared.messages.verdicts import CLAIMS

BINS = np.arange(-105, 106, 10)
"""Centred on the multiples of ten, which are what models mostly say."""


def score_rows(sheet: Sheet) -> Iterator[ScoreRow]:
    items = sheet.items()
    for who in sheet.judges:
        for subset, part in sheet.split(sheet.marks(who), items):
            marks = part.where(part.status == DECIDED)
            figures = _describe(sheet, items, marks) if len(marks.item) else {}
            if subset == ALL and figures:
                figures |= _controls(sheet, items, marks)
            row = ScoreRow(**dict(sheet.row(who, subset, part)), **figures)
            yield row.model_copy(update={"diagnosis": diagnose(row) if subset == ALL else None})


def claim_rows(sheet: Sheet) -> Iterator[ClaimRow]:
    items = sheet.items()
    for who in sheet.judges:
        for subset, part in sheet.split(sheet.marks(who), items):
            marks = part.where(part.status == DECIDED)
            shares = {
                claim: 100 * float(np.mean(marks.claim == index))
                for index, claim in enumerate(CLAIMS if len(marks.item) else ())
            }
            causal = _mean(sheet, items, marks, 100 * marks.value)
            yield ClaimRow(**dict(sheet.row(who, subset, part)), claims=shares, causal=causal)


def illusion_comparisons(sheet: Sheet) -> Iterator[Comparison]:
    """Compares the size of the illusion, on items with no real effect.

    The test is Wilcoxon's on the clusters' means, and the effect size is Cohen's d.
    """
    items, scale = sheet.items(), 100 if sheet.task == "headlines" else 1
    for first, second in combinations([w for w in sheet.judges if w.source != "ensemble"], 2):
        both = [sheet.marks(first), sheet.marks(second)]
        shared = shared_items(both, items.truth != 1)
        both = [marks.where(shared[marks.item]) for marks in both]
        sizes = [scale * np.abs(marks.value) for marks in both]
        sums = np.stack([_sums(sheet, items, *pair) for pair in zip(both, sizes, strict=True)], 1)
        gap = estimate(difference(_ratio), sums, SIGNED, are_counts=False)
        if gap and shared.sum() > 1:
            gaps = difference(_ratio)(sums[sums[:, 0, 1] > 0])
            spread = np.sqrt(np.mean([size.var(ddof=1) for size in sizes]))
            yield Comparison(
                task=sheet.task,
                first=first,
                second=second,
                items=int(shared.sum()),
                differences={"bias": gap},
                p_value=wilcoxon(gaps),
                effect_size=gap.value / spread if spread else None,
            )


def _describe(sheet: Sheet, items: Items, marks: Marks) -> dict[str, Any]:
    scores = marks.value.astype(float)
    null = marks.where(items.truth[marks.item] == 0)
    known = marks.where(~np.isnan(items.effect[marks.item]))
    return {
        "mean": _mean(sheet, items, marks, scores, SIGNED),
        "sd": float(scores.std(ddof=1)) if len(scores) > 1 else None,
        "median": float(np.median(scores)),
        "zeros": 100 * float(np.mean(scores == 0)),
        "histogram": np.histogram(scores, BINS)[0].tolist(),
        "bias": _mean(sheet, items, null, np.abs(null.value)),
        "error": _mean(sheet, items, known, np.abs(known.value - items.effect[known.item])),
    }


def _controls(sheet: Sheet, items: Items, marks: Marks) -> dict[str, Any]:
    """Contrasts within the fresh items, which differ in one thing at a time."""

    def contrast(high: Array, low: Array) -> Figure | None:
        parts = [marks.where(side[marks.item]) for side in (high, low)]
        sums = np.stack([_sums(sheet, items, part, part.value) for part in parts], axis=1)
        return estimate(difference(_ratio), sums, SIGNED, are_counts=False)

    fresh_null = items.subset == sheet.subsets.get("fresh, null", -1)
    return {
        "sensitivity": contrast(items.truth == 1, fresh_null),
        "outcome_density": contrast(*(fresh_null & (items.outcomes == d) for d in (80, 20))),
        "cause_density": contrast(*(fresh_null & (items.causes == d) for d in (80, 20))),
    }


def _mean(
    sheet: Sheet, items: Items, marks: Marks, values: Array, bounds: tuple[int, int] = (0, 100)
) -> Figure | None:
    return estimate(_ratio, _sums(sheet, items, marks, values), bounds, are_counts=False)


def _sums(sheet: Sheet, items: Items, marks: Marks, values: Array) -> Array:
    """Each cluster's total and count."""
    clusters = (items.cluster[marks.item], sheet.clusters)
    return np.stack([sum_by(clusters, weights=values), sum_by(clusters)], axis=-1)


def _ratio(sums: Array) -> Array:
    return np.asarray(sums[..., 0] / sums[..., 1])
