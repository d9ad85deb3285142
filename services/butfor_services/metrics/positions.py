"""A reference judge that reads no words: it sees only where the two events stand."""

import numpy as np

from butfor_services.metrics.intervals import sum_by
from butfor_services.metrics.table import Items, Ratings
from butfor_shared.accuracy import Array
from butfor_shared.messages.calibrations import FOLDS

DISTANCE_BINS, START_BINS = 8, 3
FEWEST_PAIRS = 100


def judge_by_position(items: Items) -> Ratings | None:
    """Calls a pair causal if, in the other folds, pairs placed like it are more often so."""
    item = np.flatnonzero(~np.isnan(items.label)).astype(np.int32)
    fold = items.fold[item]
    if len(item) < FEWEST_PAIRS or len(np.unique(fold)) < 2 or not items.distance.any():
        return None
    distance, start = _bin(items.distance[item], DISTANCE_BINS), _bin(items.start[item], START_BINS)
    place = distance * START_BINS + start
    counts = sum_by(
        (fold, FOLDS), (place, DISTANCE_BINS * START_BINS), (items.label[item].astype(np.int8), 2)
    )
    others = counts.sum(0) - counts
    shares = others / np.maximum(others.sum(1, keepdims=True), 1)
    value = 100 * (shares[..., 1] > shares[..., 0])[fold, place].astype(np.float32)

    def always(constant: float) -> Array:
        return np.broadcast_to(constant, len(item))

    return Ratings(
        item=item,
        decided=always(True),
        failed=always(False),
        narrowed=always(False),
        claim=always(-1),
        value=value,
        lowest=value,
        highest=value,
        probability=always(np.nan),
        is_right_way=always(np.nan),
    )


def _bin(values: Array, bins: int) -> Array:
    return np.searchsorted(np.quantile(values, np.arange(1, bins) / bins), values).astype(np.int8)
