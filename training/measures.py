"""The figures that the evaluations report."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def f1(right: int, found: int, gold: int) -> str:
    precision, recall = 100 * right / max(found, 1), 100 * right / gold
    return f"P {precision:.1f}  R {recall:.1f}  F1 {200 * right / (found + gold):.1f}"


def verdict_f1(verdicts: Flags, labels: Flags) -> str:
    return f1(int((verdicts & labels).sum()), int(verdicts.sum()), int(labels.sum()))


def accuracy_and_bias(outcomes: Iterable[tuple[bool, bool]]) -> tuple[float, float]:
    """OA and signed CBI, from each pair's verdict and label."""
    verdicts, labels = np.array(list(outcomes)).T
    causal, unrelated = verdicts[labels].mean(), (~verdicts[~labels]).mean()
    return 50 * (causal + unrelated), 100 * (causal - unrelated)
