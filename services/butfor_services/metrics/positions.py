"""A reference judge that reads no words: it sees only where the two events stand."""

import numpy as np

from butfor_services.metrics.inference import Array
from butfor_services.metrics.intervals import sum_by
from butfor_services.metrics.sheet import DECIDED, Items, Marks
from butfor_shared.messages.calibrations import FOLDS

DISTANCES, STARTS = 8, 3
FEWEST = 100


def judge_by_position(items: Items) -> Marks | None:
    """Calls a pair causal if, in the other folds, pairs placed like it are more often so."""
    item = np.flatnonzero(~np.isnan(items.truth)).astype(np.int32)
    fold = items.fold[item]
    if len(item) < FEWEST or len(np.unique(fold)) < 2:
        return None
    cell = _bin(items.distance[item], DISTANCES) * STARTS + _bin(items.start[item], STARTS)
    counts = sum_by(
        (fold, FOLDS), (cell, DISTANCES * STARTS), (items.truth[item].astype(np.int8), 2)
    )
    others = counts.sum(0) - counts
    shares = others / np.maximum(others.sum(1, keepdims=True), 1)
    causal = (shares[..., 1] > shares[..., 0])[fold, cell].astype(np.float32)
    decided, nothing, unknown = (
        np.broadcast_to(value, len(item)) for value in (DECIDED, 0, np.nan)
    )
    return Marks(item, decided, nothing, nothing, causal, unknown, unknown)


def _bin(values: Array, bins: int) -> Array:
    return np.searchsorted(np.quantile(values, np.arange(1, bins) / bins), values).astype(np.int8)
