"""Loads the fitted model: an entailment encoder from the hub, our updates to it, and our heads."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from butfor_services.pair_finder.statements.features import Floats
from butfor_services.pair_finder.statements.heads import Heads
from butfor_services.pair_finder.statements.reading import Reader
from butfor_services.pair_finder.statements.rereading import Rereader
from butfor_services.pair_finder.statements.windows import Windows
from butfor_shared.claims.models import ENTAILMENT
from butfor_shared.inference import Network, Recipe

BACKBONE_LAYERS = 10
"""Of its twelve. The last two serve little but its own task."""
WEIGHTS = Path(__file__).parent / "weights"


@cache
def load_reader(weights: Path = WEIGHTS) -> Reader:
    """Blocks, and downloads the backbone on first use."""
    return Reader(*_parts(weights, "first"))


@cache
def load_rereader(weights: Path = WEIGHTS) -> Rereader:
    return Rereader(*_parts(weights, "second"))


@cache
def load_windows() -> Windows:
    return Windows(ENTAILMENT.tokenizer())


def _parts(weights: Path, name: str) -> tuple[Callable[[list[int]], Floats], Windows, Heads]:
    recipe = Recipe(layers=(BACKBONE_LAYERS,), updates=weights / f"{name}-updates.safetensors")
    network = Network(ENTAILMENT, recipe)
    stored = load_file(weights / f"{name}-heads.safetensors")
    heads = Heads({name: values.astype(np.float32) for name, values in stored.items()}, np)
    return lambda ids: network.run(ids).states, load_windows(), heads
