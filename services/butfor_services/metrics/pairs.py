"""The rows and comparisons of a task whose items are pairs of events."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from butfor_services.metrics.figures import ALL, Comparison, Figure, PairRow
from butfor_services.metrics.intervals import SIGNED, Statistic, change, estimate, sum_by
from butfor_services.metrics.positions import judge_by_position
from butfor_services.metrics.table import Ratings, VerdictTable, decided_by_all
from butfor_shared import accuracy
from butfor_shared.accuracy import Array
from butfor_shared.messages.audits import JudgeId
from butfor_shared.suites import STRUCTURE


def pair_rows(table: VerdictTable) -> Iterator[PairRow]:
    is_labelled = ~np.isnan(table.items().label)
    for judge, ratings in _with_reference(table):
        for subset, part in table.split(ratings):
            decided = part.where(part.decided)
            scored = decided.where(is_labelled[decided.item])
            is_mean = subset == ALL and table.task in STRUCTURE
            yield PairRow(
                **dict(table.row(judge, subset, part)),
                judged_causal=float(decided.value.mean(dtype=float)) if len(decided.item) else None,
                labelled=int(is_labelled[part.item].sum()),
                **(_score(table, scored, is_mean=is_mean) if len(scored.item) else {}),
            )


def compare_on_pairs(table: VerdictTable, first: JudgeId, second: JudgeId) -> Comparison | None:
    both = [table.ratings(first), table.ratings(second)]
    shared = decided_by_all(both, ~np.isnan(table.items().label))
    counts = np.stack([_count(table, each.where(shared[each.item])) for each in both], axis=1)
    parts = _by_subset(counts, apart=True)
    oa = estimate(change(_mean_oa), parts, SIGNED)
    cbi = estimate(change(accuracy.causal_bias_index), counts.sum(2), SIGNED)
    size = estimate(change(_size_of_cbi(_signs(parts.sum(0)))), parts, SIGNED)
    if not (oa and cbi and size):
        return None
    return Comparison(
        task=table.task,
        first=first,
        second=second,
        items=int(shared.sum()),
        changes={"oa": oa, "cbi": cbi, "cbi_size": size},
    )


def _with_reference(table: VerdictTable) -> Iterator[tuple[JudgeId, Ratings]]:
    for judge in table.judges:
        yield judge, table.ratings(judge)
    if ratings := judge_by_position(table.items()):
        yield JudgeId("positions only", source="reference"), ratings


def _score(table: VerdictTable, ratings: Ratings, *, is_mean: bool) -> dict[str, Any]:
    """The figures of decided verdicts on labelled pairs."""
    items, counts = table.items(), _count(table, ratings)
    pooled, parts = counts.sum(1), _by_subset(counts, apart=is_mean)
    is_mean = parts.shape[1] > 1
    (rejected, invented), (missed, found) = pooled.sum(0).astype(int).tolist()
    oa = estimate(_mean_oa, parts)
    lean = estimate(accuracy.causal_bias_index, pooled, SIGNED)
    recall = estimate(accuracy.accuracy_on_causal, pooled)
    return {
        "found": found,
        "missed": missed,
        "invented": invented,
        "rejected": rejected,
        "causal_pairs": _distinct(ratings.item[items.label[ratings.item] == 1]),
        "other_pairs": _distinct(ratings.item[items.label[ratings.item] == 0]),
        "documents": int(counts.any(axis=(1, 2, 3)).sum()),
        "distance": float(np.median(items.distance[ratings.item])),
        "lean": lean,
        "oa": oa,
        "cbi": _mean_cbi(parts) if is_mean else lean,
        "is_mean": is_mean,
        "cbi_from_noise": _noise(parts.sum(0), ratings) if oa else None,
        "accuracy_causal": recall,
        "accuracy_other": estimate(accuracy.accuracy_on_other, pooled),
        "precision": estimate(accuracy.precision, pooled),
        "recall": recall,
        "f1": estimate(accuracy.f1, pooled),
        "direction": _direction(table, ratings),
        "calibration_error": _calibration_error(table, ratings),
    }


def _distinct(items: Array) -> int:
    """Ratings come in their items' order, so this needs none of the memory that `unique` does."""
    return 1 + int(np.count_nonzero(np.diff(items))) if len(items) else 0


def _count(table: VerdictTable, ratings: Ratings) -> Array:
    """Counts by cluster, subset, label and verdict. Only the paper's suites keep subsets apart."""
    items = table.items()
    if table.task in STRUCTURE:
        subsets = (items.subsets[ratings.item], len(table.combinations))
    else:
        subsets = (np.zeros(len(ratings.item), np.int8), 1)
    return sum_by(
        (items.cluster[ratings.item], len(table.clusters)),
        subsets,
        (items.label[ratings.item].astype(np.int8), 2),
        ((ratings.value > 0).astype(np.int8), 2),
    )


def _by_subset(counts: Array, *, apart: bool) -> Array:
    """Subsets stay apart only if each has both classes; otherwise they are pooled into one."""
    has_both = (counts.sum(0).sum(-1) > 0).all()
    return counts if apart and has_both else counts.sum(-3, keepdims=True)


def _mean_oa(counts: Array) -> Array:
    return np.asarray(accuracy.overall_accuracy(counts).mean(-1))


def _signs(totals: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return np.where(accuracy.causal_bias_index(totals) < 0, -1, 1)


def _size_of_cbi(signs: Array) -> Statistic:
    """The mean of the subsets' |CBI|, with the signs held fixed so that it is smooth."""
    return lambda counts: (accuracy.causal_bias_index(counts) * signs).mean(-1)


def _mean_cbi(parts: Array) -> Figure | None:
    """Noise can only add to a mean of sizes, so each sign in doubt widens the low side."""
    subsets = [estimate(accuracy.causal_bias_index, part, SIGNED) for part in parts.swapaxes(0, 1)]
    in_doubt = sum(not cbi or (cbi.low or 0) * (cbi.high or 0) <= 0 for cbi in subsets)
    return estimate(_size_of_cbi(_signs(parts.sum(0))), parts, tries=2 ** max(in_doubt, 1))


def _noise(totals: Array, ratings: Ratings) -> float:
    trials = len(ratings.item) / _distinct(ratings.item)
    return float(accuracy.cbi_from_noise(totals / trials).mean())


def _direction(table: VerdictTable, ratings: Ratings) -> Figure | None:
    """Among causal pairs that were found, the share with the right cause."""
    known = ratings.where(~np.isnan(ratings.is_right_way))
    clusters = (table.items().cluster[known.item], len(table.clusters))
    counts = sum_by(clusters, (known.is_right_way.astype(int), 2))
    return estimate(lambda counts: 100 * counts[:, 1] / counts.sum(-1), counts)


def _calibration_error(table: VerdictTable, ratings: Ratings) -> float | None:
    rated = ratings.where(~np.isnan(ratings.probability))
    if not len(rated.item):
        return None
    return accuracy.calibration_error(rated.probability, table.items().label[rated.item])
