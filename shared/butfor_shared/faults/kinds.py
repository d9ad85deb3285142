"""Tells the kind of a fault, such as a full disk, whatever the system that had it.

To a plain embedding, two faults of one system are more alike than one fault in two systems. This
one was tuned against that, and a statement's words have a say too; see training/meanings.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from butfor_shared.meaning import Embed, Vectors, load_embedder, unit
from butfor_shared.words import stems

UPDATES = Path(__file__).parent / "weights/updates.safetensors"
HEAD, WORDS = UPDATES.with_name("head.npz"), UPDATES.with_name("words.npz")

MEANING_WEIGHT, WORDS_WEIGHT, NO_FAULT_SCORE = 1 / 3, 12, 1
"""The head is too sure of itself on real reports, so its scores are scaled down."""


@dataclass(frozen=True)
class Kinds:
    categories: NDArray[np.str_]
    """For each kind, its default category."""
    is_broad: NDArray[np.bool_]
    """Two reports of a broad kind, such as a bad release, need not share a cause."""
    weights: Vectors
    """With a last column, as `bias` has, for a statement that tells no fault."""
    bias: Vectors
    row_of_stem: dict[str, int]
    rarities: Vectors
    stem_weights: NDArray[np.float16]

    def chances(self, statements: Sequence[str], meanings: Vectors) -> Vectors:
        """Of each kind, for each statement. What they lack of 1 is that it tells no fault."""
        by_words = [np.append(WORDS_WEIGHT * self._fits(s), NO_FAULT_SCORE) for s in statements]
        by_meaning = MEANING_WEIGHT * (meanings @ self.weights + self.bias)
        shares: Vectors = softmax(np.array(by_meaning + by_words, np.float32), axis=1)
        return shares[:, :-1]

    def _fits(self, statement: str) -> Vectors:
        """The cosine of its words with those of each kind's examples, by TF-IDF."""
        rows = sorted(self.row_of_stem[stem] for stem in stems(statement) & self.row_of_stem.keys())
        return unit(self.rarities[rows]) @ self.stem_weights[rows].astype(np.float32)


@cache
def load_kinds() -> Kinds:
    with np.load(HEAD) as head, np.load(WORDS) as words:
        return Kinds(
            categories=head["categories"],
            is_broad=head["is_broad"],
            weights=head["weights"].astype(np.float32),
            bias=head["bias"],
            row_of_stem={stem: row for row, stem in enumerate(words["stems"].tolist())},
            rarities=words["rarities"],
            stem_weights=words["weights"],
        )


@cache
def load_tuned_embedder() -> Embed:
    """Blocks, and downloads the model on first use."""
    return load_embedder(UPDATES)


@cache
def weights_digest() -> str:
    return sha256(b"".join(file.read_bytes() for file in (UPDATES, HEAD, WORDS))).hexdigest()
