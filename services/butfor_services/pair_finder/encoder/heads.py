"""The fitted heads: scorers of pairs, and the calibration that makes probabilities of them."""

from functools import cache
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter
from safetensors.numpy import load_file
from scipy.special import expit, logit

from butfor_shared.inference import open_session
from butfor_shared.messages.base import Frozen

from .mentions import Array, Mentions

WEIGHTS = Path(__file__).parent / "weights"

# The cells within which suites are balanced: a text's words, its mentions, and a pair's distance.
_BANDS = ((300, 600), (20, 40), (50, 200))


class Head(Frozen):
    scorers: tuple[str, ...]
    """The names of their files. Their logits are averaged."""
    blend: tuple[float, float, float]
    """The shares of the logits that were taught by the corpus, by reports and by written news."""
    slope: float = 1.0
    distance: float = 0.0
    """The weight on the log of how many sentences apart two mentions are."""
    intercept: float = 0.0
    threshold: float = 0.5
    """The probability that gave the best F1."""
    pivot: tuple[float, ...] = ()
    """Weights on `pivot_features`, for the log odds at which both classes are missed as often."""

    def causes(self, logits: Array, sentence_gaps: Array) -> Array:
        """For every a and b, the probability that a causes b."""
        linked, forward = self.link_odds(logits)
        odds = self.slope * linked + self.distance * np.log1p(sentence_gaps) + self.intercept
        return np.asarray(expit(odds) * expit(forward))

    def link_odds(self, logits: Array) -> tuple[Array, Array]:
        """Before calibration: that a and b are linked, and that a is the cause if they are."""
        causes = (logits[..., : len(self.blend)] * self.blend).sum(axis=-1)
        return np.logaddexp(causes, causes.T), causes - causes.T


HEADS_BY_NAME = TypeAdapter(dict[str, Head])


class Scorers:
    """Runs the graph that training exports, with any scorer's weights as its input."""

    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / "scorer.onnx")
        self._standard = load_weights(folder, "standard")
        self._weights = cache(lambda name: load_weights(folder, name))

    def logits(self, names: tuple[str, ...], mentions: Mentions) -> Array:
        """Their mean: a, b, output."""
        inputs = scorer_inputs(mentions, self._standard)
        each = [self._session.run(["logits"], inputs | self._weights(name))[0] for name in names]
        return np.asarray(np.mean(each, axis=0))


def load_heads(folder: Path) -> dict[str, Head]:
    return HEADS_BY_NAME.validate_json((folder / "heads.json").read_bytes())


def load_weights(folder: Path, name: str) -> dict[str, Array]:
    stored = load_file(folder / f"{name}.safetensors")
    return {key: value.astype(np.float32) for key, value in stored.items()}


def scorer_inputs(mentions: Mentions, standard: dict[str, Array]) -> dict[str, Array]:
    """`standard` has the mean and the deviation of the vectors that the scorers were fitted on."""
    return {
        "vectors": (mentions.vectors - standard["mean"]) / standard["deviation"],
        "pair_attention": mentions.pair_attention(),
        "pair_layout": mentions.pair_layout(),
    }


def pivot_features(length: int, count: int, distances: Array, density: float) -> Array:
    """For each pair: a constant, the edges of bands that it reaches, and the log odds of `density`.

    That is the mean probability of the text's pairs, which differs much from story to story.
    """
    values: tuple[int | Array, ...] = (length, count, distances)
    reached = [value >= edge for value, edges in zip(values, _BANDS, strict=True) for edge in edges]
    odds = logit(np.clip(density, 1e-6, 1 - 1e-6))
    return np.stack(np.broadcast_arrays(1.0, *reached, odds), axis=1)
