"""Two textbook functions. SciPy has them, but would be over a third of the whole install."""

from math import erfc, pi, sqrt, tan
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

_ANGLES = np.linspace(0, pi / 2, 8001)
_LOG_COSINES = np.log(np.cos((_ANGLES[1:] + _ANGLES[:-1]) / 2))


def student_t(freedom: float, tail: float) -> float:
    """The value that Student's t exceeds with this chance.

    Written as sqrt(freedom) * tan(angle), its density is cos(angle) ** (freedom - 1).
    """
    mass = np.append(0, np.exp((freedom - 1) * _LOG_COSINES).cumsum())
    return sqrt(freedom) * tan(np.interp((1 - 2 * tail) * mass[-1], mass, _ANGLES))


def wilcoxon(differences: Array) -> float:
    """The signed-rank test's two-sided p, by the normal approximation. Zeros are left out."""
    differences = differences[differences != 0]
    if not len(differences):
        return 1.0
    _, size, ties = np.unique(np.abs(differences), return_inverse=True, return_counts=True)
    ranks = (ties.cumsum() - (ties - 1) / 2)[size]
    return erfc(abs(ranks @ np.sign(differences)) / sqrt(2 * ranks @ ranks))
