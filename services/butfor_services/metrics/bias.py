"""Accuracy and bias, from counts whose last two axes are [label][verdict]."""

import numpy as np

from butfor_services.metrics.inference import Array


def accuracy_on_causal(counts: Array) -> Array:
    return np.asarray(100 * counts[..., 1, 1] / counts[..., 1, :].sum(-1))


def accuracy_on_other(counts: Array) -> Array:
    return np.asarray(100 * counts[..., 0, 0] / counts[..., 0, :].sum(-1))


def overall_accuracy(counts: Array) -> Array:
    """Balanced accuracy, which on a balanced set is the paper's OA."""
    return np.asarray((accuracy_on_causal(counts) + accuracy_on_other(counts)) / 2)


def causal_bias_index(counts: Array) -> Array:
    """Positive for hallucination, negative for neglect. The paper's CBI is its size."""
    return np.asarray(accuracy_on_causal(counts) - accuracy_on_other(counts))


def precision(counts: Array) -> Array:
    return np.asarray(100 * counts[..., 1, 1] / counts[..., :, 1].sum(-1))


def f1(counts: Array) -> Array:
    hits = 2 * counts[..., 1, 1]
    return np.asarray(100 * hits / (hits + counts[..., 0, 1] + counts[..., 1, 0]))


def cbi_from_noise(counts: Array) -> Array:
    """The mean size of CBI for an unbiased judge that is this accurate, on this many pairs."""
    right = overall_accuracy(counts) / 100
    variance = right * (1 - right) * (1 / counts.sum(-1)).sum(-1)
    return np.asarray(100 * np.sqrt(variance * 2 / np.pi))


def calibration_error(probabilities: Array, labels: Array, bins: int = 10) -> float:
    """Expected calibration error, over equally wide bins, from 0 to 1."""
    binned = np.minimum((probabilities * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(binned, probabilities - labels)).sum() / len(labels))
