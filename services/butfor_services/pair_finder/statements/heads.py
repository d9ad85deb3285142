"""The small networks on top of the backbone. They run on NumPy, and are fitted with torch."""

from types import ModuleType
from typing import Any, NamedTuple

from butfor_services.pair_finder.statements.features import PAIR_FEATURES, STATEMENT_FEATURES
from butfor_shared.messages.documents import CAUSES

Array = Any
"""NumPy's or torch's."""

ROLES = (*CAUSES, "impact", "response", "action", "denied", "none")
WIDTH, STATEMENT_WIDTH, PAIR_WIDTH = 768, 192, 64
LAYERS = {
    "bounds": (WIDTH, 3),
    "meaning": (WIDTH, STATEMENT_WIDTH),
    "opening": (WIDTH, STATEMENT_WIDTH),
    "place": (STATEMENT_FEATURES, STATEMENT_WIDTH),
    "role": (STATEMENT_WIDTH, len(ROLES)),
    "suspected": (STATEMENT_WIDTH, 1),
    "answer": (STATEMENT_WIDTH, 1),
    "unknown": (WIDTH, 1),
    "certainty": (1, 1),
    "pair_meaning": (STATEMENT_WIDTH, PAIR_WIDTH),
    "pair_role": (len(ROLES), PAIR_WIDTH),
    "pair_first": (PAIR_WIDTH, PAIR_WIDTH),
    "pair_second": (PAIR_WIDTH, PAIR_WIDTH),
    "pair_likeness": (PAIR_WIDTH, PAIR_WIDTH),
    "pair_layout": (PAIR_FEATURES, PAIR_WIDTH),
    "pair_mix": (PAIR_WIDTH, PAIR_WIDTH),
    "pair_relation": (PAIR_WIDTH, 4),
}
"""Each linear layer's inputs and outputs."""
SECOND_LAYERS = {"second_answer": (WIDTH, 1), "no_answer": (WIDTH, 1)}
"""Those of the second reading."""


class StatementScores(NamedTuple):
    """A row for each statement. All but the first two are log odds."""

    means: Array
    vectors: Array
    roles: Array
    suspected: Array
    answer: Array
    """That it is the root cause, against the report's having none."""


class PairScores(NamedTuple):
    """Log odds for every first and second statement."""

    direct: Array
    leads_to: Array
    same: Array
    addresses: Array


class Heads:
    def __init__(self, weights: dict[str, Array], arrays: ModuleType) -> None:
        self.weights = weights
        self._arrays = arrays

    def bounds(self, words: Array) -> Array:
        """For each word: that it starts, is inside and ends a statement."""
        return self._linear("bounds", words)

    def statements(self, words: Array, members: Array, features: Array) -> StatementScores:
        """`members` has a row for each statement, with 1 for each of its words."""
        means = members @ words / members.sum(1)[:, None]
        vectors = self._linear("meaning", means) + self._linear("place", features)
        vectors = (vectors + self._linear("opening", words[members.argmax(1)])).clip(min=0)
        answer = self._linear("answer", vectors)
        suspected = self._linear("suspected", vectors)
        roles = self._linear("role", vectors)
        return StatementScores(means, vectors, roles, suspected[:, 0], answer[:, 0])

    def unknown(self, sentences: Array) -> Array:
        """For the mean of each sentence's words: that it says that the cause is unknown."""
        return self._linear("unknown", sentences)[:, 0]

    def second_answer(self, sentences: Array, tokens: Array) -> Array:
        """For each shortlisted sentence: that it states the root cause, against none doing so."""
        none = self._linear("no_answer", tokens[0])
        return self._linear("second_answer", sentences)[:, 0] - none

    def pairs(self, vectors: Array, roles: Array, features: Array) -> PairScores:
        """`roles` are probabilities."""
        ends = self._linear("pair_meaning", vectors) + self._linear("pair_role", 3 * roles)
        first, second, likeness = (
            self._linear(f"pair_{name}", ends.clip(min=0))
            for name in ("first", "second", "likeness")
        )
        hidden = first[:, None] + second + likeness[:, None] * likeness
        hidden = (hidden + self._linear("pair_layout", features)).clip(min=0)
        hidden = hidden + self._linear("pair_mix", hidden).clip(min=0)
        scores = self._linear("pair_relation", hidden)
        direct, leads_to, same, addresses = (scores[..., column] for column in range(4))
        return PairScores(direct, leads_to, (same + same.T) / 2, addresses)

    def certainty(self, chance: float) -> float:
        """That a root cause is right, from the log odds that the readings give it."""
        log_odds = self._linear("certainty", self._arrays.asarray([chance]))[0]
        return float(1 / (1 + self._arrays.exp(-log_odds)))

    def _linear(self, name: str, inputs: Array) -> Array:
        return inputs @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]
