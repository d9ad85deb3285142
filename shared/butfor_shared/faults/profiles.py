"""Sums up what a report's statements say of its fault."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from butfor_shared.faults.kinds import load_kinds, load_tuned_embedder
from butfor_shared.faults.wordings import Wordings
from butfor_shared.meaning import Vectors, unit

FAINT = 0.15
"""A kind with this much evidence, and no rival, has a share of a half."""
STRAY = 0.02
"""Vague words have a small share of every kind, and that must not make them alike."""


class Profile(NamedTuple):
    kinds: Vectors
    """A share for each kind of fault. They add up to little if the words tell none."""
    subject: Vectors
    """What the words are about, the system included. Its length is 1."""

    @property
    def vector(self) -> Vectors:
        """The product of two is their likeness, which is at most 2."""
        return np.concatenate([np.sqrt(np.maximum(self.kinds - STRAY, 0)), self.subject])


Profiler = Callable[[Sequence[Wordings]], list[Profile]]


def profiles_of(reports: Sequence[Wordings]) -> list[Profile]:
    """Blocks, and downloads the model on first use."""
    return [_profile_of(wordings) for wordings in reports]


def _profile_of(wordings: Wordings) -> Profile:
    statements, weights = list(wordings), np.array(list(wordings.values()), np.float32)
    meanings = load_tuned_embedder()(statements)
    # Squared, so that the kind on which the statements agree stands out from their stray guesses.
    evidence = (weights @ load_kinds().chances(statements, meanings)) ** 2
    return Profile(evidence / (evidence.sum() + FAINT**2), unit(weights @ meanings))
