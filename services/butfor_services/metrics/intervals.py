"""95% intervals that allow for a document's pairs being right or wrong together.

A statistic is a function of summed counts. Leaving out one cluster at a time (the jackknife)
gives its variance, and holds up better than a bootstrap when there are few documents.
"""

from collections.abc import Callable
from math import isfinite, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from butfor_services.metrics.figures import Figure
from butfor_shared.accuracy import Array

SIGNED = (-100, 100)
FEWEST_CLUSTERS = 3
Statistic = Callable[[Array], Array]
"""Takes counts with one extra leading axis, and gives a value for each entry along it."""


class Spread(NamedTuple):
    """How much a statistic would vary over other samples of documents."""

    variance: float
    freedom: float

    def margin(self, tail: float) -> float:
        """The error that is exceeded, on one side, with this chance."""
        return float(-stdtrit(self.freedom, tail)) * sqrt(self.variance)


def jackknife(statistic: Statistic, counts: Array, sizes: Array) -> Spread | None:
    """`counts` has a cluster on each row, and `sizes` their sizes. None if they are too few."""
    with np.errstate(divide="ignore", invalid="ignore"):
        left_out = statistic(counts.sum(0) - counts)
    if len(counts) < FEWEST_CLUSTERS or not np.isfinite(left_out).all():
        return None
    # Where a few documents hold most of the pairs or of the variance, it is known less well.
    freedom = max(1, _effective_number(sizes) - 1)
    if np.ptp(left_out) < 1e-9:
        return Spread(0, freedom)
    squares = (left_out - left_out.mean()) ** 2
    variance = float(squares.sum()) * (len(counts) - 1) / len(counts)
    return Spread(variance, min(freedom, 3 * _effective_number(squares)))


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
    sizes = counts.reshape(len(counts), -1).sum(1) if are_counts else np.ones(len(counts))
    spread = jackknife(statistic, counts, sizes)
    if spread is None:
        return Figure(value=value)
    if are_counts:
        # A judge that has made no mistake yet may still make one.
        one_more = total + np.eye(total.size).reshape(-1, *total.shape)
        least = float(((statistic(one_more) - value) ** 2).sum())
        spread = spread._replace(variance=max(spread.variance, least))
    elif not spread.variance:
        # The rule of three: that share of all clusters might yet lie anywhere.
        unseen = min(1, 3 / len(counts))
        low, high = (value + unseen * (bound - value) for bound in bounds)
        return Figure(value=value, low=low, high=high)
    low, high = value - spread.margin(0.025 / tries), value + spread.margin(0.025)
    return Figure(value=value, low=max(bounds[0], low), high=min(bounds[1], high))


def _effective_number(weights: Array) -> float:
    return float(weights.sum() ** 2 / (weights**2).sum())


def change(statistic: Statistic) -> Statistic:
    """For counts that hold two groups side by side: the second one's figure less the first's."""
    return lambda counts: np.diff(statistic(counts))[:, 0]


def mean(sums: Array) -> Array:
    """For a last axis that holds a total and a count."""
    return np.asarray(sums[..., 0] / sums[..., 1])


def sum_by(*axes: tuple[Array, int], weights: Array | None = None) -> Array:
    """A table of counts or summed weights, given each axis as (indices, size)."""
    shape = tuple(size for _, size in axes)
    cells = np.ravel_multi_index(tuple(indices for indices, _ in axes), shape)
    return np.bincount(cells, weights, int(np.prod(shape))).reshape(shape).astype(float)
