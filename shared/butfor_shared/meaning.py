"""Vectors for what statements mean."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]
"""Gives a row of length 1 for each text."""

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
WIDTH, MOST_TOKENS = 384, 256


def embed(texts: Sequence[str]) -> Vectors:
    """Blocks, and downloads the model on first use."""
    return _plain_embedder()(texts) if texts else np.zeros((0, WIDTH), np.float32)


def load_embedder(updates: Path | None = None) -> Embed:
    from butfor_shared.inference import Checkpoint, Network, Recipe, in_parallel

    checkpoint = Checkpoint(MODEL, REVISION)
    tokenizer, network = checkpoint.tokenizer(), Network(checkpoint, Recipe(updates=updates))
    tokenizer.enable_truncation(MOST_TOKENS)

    def mean_state(text: str) -> Vectors:
        mean: Vectors = network.run(tokenizer.encode(text).ids).states.mean(axis=0)
        return mean

    return lambda texts: unit(np.array(in_parallel(mean_state, texts)))


def unit(vectors: Vectors) -> Vectors:
    lengths: Vectors = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.maximum(lengths, 1e-9)).astype(np.float32)


@cache
def _plain_embedder() -> Embed:
    return load_embedder()
