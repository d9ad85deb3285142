"""95% intervals that allow for a document's pairs being right or wrong together.

A statistic is a function of summed counts. Leaving out one cluster at a time (the jackknife)
gives its variance, and holds up better than a bootstrap when there are few documents.
"""

from collections.abc import Callable
from math import isfinite, sqrt

import numpy as np

from butfor_services.metrics.figures import Figure
from butfor_services.metrics.inference import Array, student_t

SIGNED = (-100, 100)
Statistic = Callable[[Array], Array]
"""Takes counts with one extra leading axis, and gives a value for each entry along it."""


def estimate(
    statistic: Statistic,
    counts: Array,
    bounds: tuple[float, float] = (0, 100),
    *,
    are_counts: bool = True,
    tries: int = 1,
) -> Figure | None:
    """`counts` has a cluster on each row. `tries` widens the low side, for a largest-of-many."""
    counts = counts[counts.any(axis=tuple(range(1, counts.ndim)))]
    total = counts.sum(0)
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(total[None])[0])
        if not isfinite(value):
            return None
        left_out = statistic(total - counts)
    if len(counts) < 3 or not np.isfinite(left_out).all():
        return Figure(value=value)
    if not are_counts and np.ptp(left_out) < 1e-9:
        # The rule of three: that share of all clusters might yet lie anywhere.
        unseen = min(1, 3 / len(counts))
        low, high = (value + unseen * (bound - value) for bound in bounds)
        return Figure(value=value, low=low, high=high)
    squares = (left_out - left_out.mean()) ** 2
    variance = squares.sum() * (len(counts) - 1) / len(counts)
    # Where a few documents hold most of the pairs or of the variance, it is known less well.
    sizes = counts.reshape(len(counts), -1).sum(1) if are_counts else np.ones(len(counts))
    freedom = max(1, _effective_number(sizes) - 1)
    if squares.any():
        freedom = min(freedom, 3 * _effective_number(squares))
    if are_counts:
        # A judge that has made no mistake yet may still make one.
        one_more = total + np.eye(total.size).reshape(-1, *total.shape)
        variance = max(variance, float(((statistic(one_more) - value) ** 2).sum()))
    below, above = (student_t(freedom, tail) * sqrt(variance) for tail in (0.025 / tries, 0.025))
    return Figure(
        value=value, low=max(bounds[0], value - below), high=min(bounds[1], value + above)
    )


def _effective_number(weights: Array) -> float:
    return float(weights.sum() ** 2 / (weights**2).sum())


def difference(statistic: Statistic) -> Statistic:
    """For counts that hold two judges side by side: the first one's figure less the second's."""
    return lambda counts: -np.diff(statistic(counts))[:, 0]


def sum_by(*axes: tuple[Array, int], weights: Array | None = None) -> Array:
    """A table of counts or summed weights, given each axis as (indices, size)."""
    shape = tuple(size for _, size in axes)
    cells = np.ravel_multi_index(tuple(indices for indices, _ in axes), shape)
    return np.bincount(cells, weights, int(np.prod(shape))).reshape(shape).astype(float)
