"""The small networks on top of the backbone. They run on NumPy, and are fitted with torch."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any, NamedTuple

from butfor_services.pair_finder.statements.features import PAIR_FEATURES, STATEMENT_FEATURES

Array = Any
"""NumPy's or torch's."""

CAUSES = ("root-cause", "trigger", "contributing", "step")
ROLES = (*CAUSES, "impact", "response", "action", "denied", "none")
WIDTH, STATEMENT_WIDTH, PAIR_WIDTH = 768, 192, 96
LAYERS = {
    "bounds": (WIDTH, 3),
    "answer_words": (WIDTH, 2),
    "meaning": (WIDTH, STATEMENT_WIDTH),
    "opening": (WIDTH, STATEMENT_WIDTH),
    "place": (STATEMENT_FEATURES, STATEMENT_WIDTH),
    "role": (STATEMENT_WIDTH, len(ROLES)),
    "suspected": (STATEMENT_WIDTH, 1),
    "answer": (STATEMENT_WIDTH, 1),
    "answer_peaks": (2, 1),
    "first": (STATEMENT_WIDTH, PAIR_WIDTH),
    "second": (STATEMENT_WIDTH, PAIR_WIDTH),
    "likeness": (STATEMENT_WIDTH, PAIR_WIDTH),
    "layout": (PAIR_FEATURES, PAIR_WIDTH),
    "relation": (PAIR_WIDTH, 4),
}
"""Each linear layer's inputs and outputs."""


class StatementScores(NamedTuple):
    """A row for each statement. All but the vectors are log odds."""

    vectors: Array
    roles: Array
    suspected: Array
    answer: Array
    """That it is the answer to the question, against the report's having none."""


class PairScores(NamedTuple):
    """Log odds for every first and second statement."""

    direct: Array
    leads_to: Array
    same: Array
    addresses: Array


class Heads:
    def __init__(self, weights: Mapping[str, Array], arrays: ModuleType) -> None:
        self._weights = weights
        self._arrays = arrays

    def bounds(self, words: Array) -> Array:
        """For each word: that it starts, is inside and ends a statement."""
        return self._linear("bounds", words)

    def statements(self, words: Array, members: Array, features: Array) -> StatementScores:
        """`members` has a row for each statement, with 1 for each of its words."""
        means = members @ words / members.sum(1)[:, None]
        vectors = self._linear("meaning", means) + self._linear("place", features)
        vectors = (vectors + self._linear("opening", words[members.argmax(1)])).clip(min=0)
        # These began as the backbone's own scores for an answer's first and last word.
        odds = self._arrays.exp(self._linear("answer_words", words).clip(min=-30, max=30))
        peaks = self._arrays.log(members @ odds)
        answer = self._linear("answer", vectors) + self._linear("answer_peaks", peaks)
        suspected = self._linear("suspected", vectors)
        return StatementScores(
            vectors, self._linear("role", vectors), suspected[:, 0], answer[:, 0]
        )

    def pairs(self, vectors: Array, features: Array) -> PairScores:
        likeness = self._linear("likeness", vectors)
        hidden = self._linear("first", vectors)[:, None] + self._linear("second", vectors)
        hidden = hidden + likeness[:, None] * likeness + self._linear("layout", features)
        scores = self._linear("relation", hidden.clip(min=0))
        direct, leads_to, same, addresses = (scores[..., column] for column in range(4))
        return PairScores(direct, leads_to, (same + same.T) / 2, addresses)

    def certainty(self, features: list[float]) -> float:
        """That a root cause is right. This layer is fitted last, on reports left out before."""
        log_odds = self._linear("certainty", self._arrays.asarray(features))[0]
        return float(1 / (1 + self._arrays.exp(-log_odds)))

    def _linear(self, name: str, inputs: Array) -> Array:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
