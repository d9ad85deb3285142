"""Tells the kind of a fault, such as a full disk, whatever the system that had it.

By meaning alone, two faults of one system are more alike than one fault in two systems.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from butfor_shared.meaning import Vectors, softmax

WEIGHTS = Path(__file__).with_suffix(".npz")
SHARPNESS = 2
"""A report's meaning is a mean of statements, and so fainter than those that were fitted on."""


class Faults(NamedTuple):
    """A linear classifier, and for each of its kinds the default category."""

    weights: Vectors
    categories: NDArray[np.str_]
    is_broad: NDArray[np.bool_]

    def chances(self, meanings: Vectors) -> Vectors:
        return softmax(SHARPNESS * meanings @ self.weights)


@cache
def load_faults() -> Faults:
    with np.load(WEIGHTS) as stored:
        return Faults(**stored)
