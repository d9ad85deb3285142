"""The rows and comparisons of a task whose items are pairs of events."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from butfor_services.metrics import bias
from butfor_services.metrics.figures import ALL, Comparison, Figure, PairRow, Who
from butfor_services.metrics.inference import Array
from butfor_services.metrics.intervals import SIGNED, Statistic, difference, estimate, sum_by
from butfor_services.metrics.positions import judge_by_position
from butfor_services.metrics.sheet import DECIDED, Items, Marks, Sheet, shared_items
from butfor_shared.suites import STRUCTURE


def pair_rows(sheet: Sheet) -> Iterator[PairRow]:
    items = sheet.items()
    for who, marks in _with_reference(sheet, items):
        for subset, part in sheet.split(marks, items):
            decided = part.where(part.status == DECIDED)
            yield PairRow(
                **dict(sheet.row(who, subset, part)),
                judged_causal=100 * float(decided.value.mean()) if len(decided.item) else None,
                **_score(sheet, items, decided, is_mean=subset == ALL and sheet.task in STRUCTURE),
            )


def pair_comparisons(sheet: Sheet) -> Iterator[Comparison]:
    items = sheet.items()
    for first, second in combinations([who for who in sheet.judges if who.source == "run"], 2):
        both = [sheet.marks(first), sheet.marks(second)]
        shared = shared_items(both, ~np.isnan(items.truth))
        counts = np.stack([_count(sheet, items, m.where(shared[m.item])) for m in both], axis=1)
        counts = _by_subset(counts, sheet.task in STRUCTURE)
        oa = estimate(difference(_mean_oa), counts, SIGNED)
        cbi = estimate(difference(_size_of_cbi(_signs(counts.sum(0)))), counts, SIGNED)
        if oa and cbi:
            yield Comparison(
                task=sheet.task,
                first=first,
                second=second,
                items=int(shared.sum()),
                differences={"oa": oa, "cbi": cbi},
            )


def _with_reference(sheet: Sheet, items: Items) -> Iterator[tuple[Who, Marks]]:
    for who in sheet.judges:
        yield who, sheet.marks(who)
    if marks := judge_by_position(items):
        yield Who("positions only", source="reference"), marks


def _score(sheet: Sheet, items: Items, decided: Marks, *, is_mean: bool) -> dict[str, Any]:
    marks = decided.where(~np.isnan(items.truth[decided.item]))
    if not len(marks.item):
        return {}
    counts = _count(sheet, items, marks)
    pooled, parts = counts.sum(1), _by_subset(counts, is_mean)
    is_mean = parts.shape[1] > 1
    oa = estimate(_mean_oa, parts)
    lean = estimate(bias.causal_bias_index, pooled, SIGNED)
    rated = marks.where(~np.isnan(marks.probability))
    recall = estimate(bias.accuracy_on_causal, pooled)
    return {
        "causal_pairs": _distinct(marks.item[items.truth[marks.item] == 1]),
        "other_pairs": _distinct(marks.item[items.truth[marks.item] == 0]),
        "documents": int(counts.any(axis=(1, 2, 3)).sum()),
        "distance": float(np.median(items.distance[marks.item])),
        "lean": lean,
        "oa": oa,
        "cbi": _mean_cbi(parts) if is_mean else lean,
        "is_mean": is_mean,
        "cbi_from_noise": oa and _noise(parts.sum(0), marks),
        "accuracy_causal": recall,
        "accuracy_other": estimate(bias.accuracy_on_other, pooled),
        "precision": estimate(bias.precision, pooled),
        "recall": recall,
        "f1": estimate(bias.f1, pooled),
        "direction": _direction(sheet, items, marks),
        "calibration_error": bias.calibration_error(rated.probability, items.truth[rated.item])
        if len(rated.item)
        else None,
    }


def _distinct(items: Array) -> int:
    """Marks come in their items' order, so this needs none of the memory that `unique` does."""
    return int(np.count_nonzero(np.diff(items))) + bool(len(items))


def _count(sheet: Sheet, items: Items, marks: Marks) -> Array:
    """Counts by cluster, subset, label and verdict."""
    return sum_by(
        (items.cluster[marks.item], sheet.clusters),
        (items.subset[marks.item], len(sheet.subsets)),
        (items.truth[marks.item].astype(np.int8), 2),
        (marks.value.astype(np.int8), 2),
    )


def _by_subset(counts: Array, apart: bool) -> Array:
    """Subsets stay apart only if each has both classes; otherwise they are pooled into one."""
    has_both = (counts.sum(0).sum(-1) > 0).all()
    return counts if apart and has_both else counts.sum(-3, keepdims=True)


def _mean_oa(counts: Array) -> Array:
    return np.asarray(bias.overall_accuracy(counts).mean(-1))


def _signs(totals: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return np.where(bias.causal_bias_index(totals) < 0, -1, 1)


def _size_of_cbi(signs: Array) -> Statistic:
    """The mean of the subsets' |CBI|, with the signs held fixed so that it is smooth."""
    return lambda counts: (bias.causal_bias_index(counts) * signs).mean(-1)


def _mean_cbi(parts: Array) -> Figure | None:
    """Noise can only add to a mean of sizes, so each sign in doubt widens the low side."""
    subsets = [estimate(bias.causal_bias_index, part, SIGNED) for part in parts.swapaxes(0, 1)]
    in_doubt = sum(not cbi or (cbi.low or 0) * (cbi.high or 0) <= 0 for cbi in subsets)
    return estimate(_size_of_cbi(_signs(parts.sum(0))), parts, tries=2 ** max(in_doubt, 1))


def _noise(totals: Array, marks: Marks) -> float:
    trials = len(marks.item) / _distinct(marks.item)
    return float(bias.cbi_from_noise(totals / trials).mean())


def _direction(sheet: Sheet, items: Items, marks: Marks) -> Figure | None:
    """Among causal pairs that were found, the share with the right cause."""
    known = marks.where(~np.isnan(marks.direction))
    counts = sum_by((items.cluster[known.item], sheet.clusters), (known.direction.astype(int), 2))
    return estimate(lambda c: 100 * c[:, 1] / c.sum(-1), counts)
