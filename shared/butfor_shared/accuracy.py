"""Accuracy and bias, from counts whose last two axes are [label][verdict]."""

from collections.abc import Iterable
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

OA_WEIGHTS, CBI_WEIGHTS = (0.5, 0.5), (1, -1)
"""Each figure is a weighted sum of the accuracies on causal pairs and on the others."""


def count(labels: Iterable[bool], verdicts: Iterable[bool]) -> Array:
    counts = np.zeros((2, 2))
    np.add.at(counts, (np.fromiter(labels, int), np.fromiter(verdicts, int)), 1)
    return counts


def accuracy_on_causal(counts: Array) -> Array:
    return np.asarray(100 * counts[..., 1, 1] / counts[..., 1, :].sum(-1))


def accuracy_on_other(counts: Array) -> Array:
    return np.asarray(100 * counts[..., 0, 0] / counts[..., 0, :].sum(-1))


def overall_accuracy(counts: Array) -> Array:
    """Balanced accuracy, which on a balanced set is the paper's OA."""
    return _weigh(counts, *OA_WEIGHTS)


def causal_bias_index(counts: Array) -> Array:
    """Positive for hallucination, negative for neglect. The paper's CBI is its size."""
    return _weigh(counts, *CBI_WEIGHTS)


def precision(counts: Array) -> Array:
    return np.asarray(100 * counts[..., 1, 1] / counts[..., :, 1].sum(-1))


def f1(counts: Array) -> Array:
    hits = 2 * counts[..., 1, 1]
    return np.asarray(100 * hits / (hits + counts[..., 0, 1] + counts[..., 1, 0]))


def best_threshold(scores: Array, labels: Array) -> float:
    """For calibrated probabilities: half the best F1, which is steadier than where that falls."""
    found = labels[np.argsort(-scores)].cumsum()
    called_causal = np.arange(1, len(labels) + 1)
    return float(np.max(found / (called_causal + labels.sum())))


def cbi_from_noise(counts: Array) -> Array:
    """The mean size of CBI for an unbiased judge that is this accurate, on this many pairs."""
    right = overall_accuracy(counts) / 100
    variance = right * (1 - right) * (1 / counts.sum(-1)).sum(-1)
    return np.asarray(100 * np.sqrt(variance * 2 / np.pi))


def calibration_error(probabilities: Array, labels: Array, bins: int = 10) -> float:
    """Expected calibration error, over equally wide bins, from 0 to 1."""
    binned = np.minimum((probabilities * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(binned, probabilities - labels)).sum() / len(labels))


def _weigh(counts: Array, on_causal: float, on_other: float) -> Array:
    return np.asarray(on_causal * accuracy_on_causal(counts) + on_other * accuracy_on_other(counts))
