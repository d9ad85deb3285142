"""Our fitted readers of claims: an entailment model from the hub, with updates and a head."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.special import softmax

from butfor_shared.inference import Checkpoint, Network, Recipe
from butfor_shared.sentences import split_sentences

Floats = NDArray[np.float32]

ENTAILMENT = Checkpoint(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
)
CLASSIFIER_LAYERS = 10
"""How many of its twelve layers the classifier runs."""
LONGEST_CLAIM = 160
"""In tokens. The models read no more at once."""


class Head:
    """From a vector to the probability of each class."""

    def __init__(self, file: Path) -> None:
        stored = load_file(file)
        self._weight, self._bias = stored["weight"], stored["bias"]

    def __call__(self, vector: Floats) -> Floats:
        probabilities: Floats = softmax(self._weight @ vector + self._bias)
        return probabilities


class Tokens:
    def __init__(self) -> None:
        self._tokenizer = ENTAILMENT.tokenizer()
        self._ends = self._tokenizer.encode("").ids
        self._first, self._last = self._ends

    def of(self, text: str) -> list[int]:
        """Text in capitals is read in lower case, which takes half the tokens."""
        text = " ".join(text.split())
        tidy = text.capitalize() if text.isupper() else text
        # This also drops a "[SEP]" in the text, with which it could pass for two.
        return [id_ for id_ in self._tokenizer.encode(tidy).ids if id_ not in self._ends]

    def of_claim(self, claim: str) -> list[int]:
        return [self._first, *self.of(claim)[:LONGEST_CLAIM], self._last]

    def in_pieces(self, text: str) -> Iterator[list[int]]:
        """The whole text as one claim, or if it is too long, each sentence, cut where need be."""
        whole = self.of(text)
        if len(whole) <= LONGEST_CLAIM:
            sentences = [whole]
        else:
            distinct = dict.fromkeys(text[start:end] for start, end in split_sentences(text))
            sentences = [self.of(sentence) for sentence in distinct]
        for ids in sentences:
            for start in range(0, len(ids), LONGEST_CLAIM):
                yield [self._first, *ids[start : start + LONGEST_CLAIM], self._last]

    def of_pair(self, evidence: list[int], claim: str) -> list[int]:
        return [self._first, *evidence, self._last, *self.of_claim(claim)[1:]]


class Classifier:
    def __init__(self, weights: Path) -> None:
        recipe = Recipe(layers=(CLASSIFIER_LAYERS,), updates=weights / "updates.safetensors")
        self._network = Network(ENTAILMENT, recipe)
        self._head = Head(weights / "head.safetensors")
        self._tokens = Tokens()

    def probabilities(self, text: str) -> Iterator[Floats]:
        """Of each of CLAIMS, for each piece of the text."""
        for piece in self._tokens.in_pieces(text):
            yield self._head(self._network.run(piece).states.mean(axis=0))
