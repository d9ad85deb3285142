"""Loads the fitted model: a question-answering encoder from the hub, our updates, our heads."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from tokenizers import ByteLevelBPETokenizer

from butfor_services.pair_finder.statements.heads import Heads
from butfor_services.pair_finder.statements.reading import Reader
from butfor_services.pair_finder.statements.windows import Windows
from butfor_shared.inference import Checkpoint, Network, Recipe

BACKBONE = Checkpoint(
    "deepset/roberta-base-squad2",
    "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
    ("vocab.json", "merges.txt"),
)
WEIGHTS = Path(__file__).parent / "weights"


@cache
def load_reader(weights: Path = WEIGHTS) -> Reader:
    """Blocks, and downloads the backbone on first use."""
    network = Network(BACKBONE, Recipe(updates=weights / "updates.safetensors"))
    stored = load_file(weights / "heads.safetensors")
    heads = Heads({name: values.astype(np.float32) for name, values in stored.items()}, np)
    return Reader(lambda ids: network.run(ids).states, load_windows(), heads)


def load_windows() -> Windows:
    vocabulary, merges = (str(BACKBONE.file(name)) for name in BACKBONE.vocabulary)
    return Windows(ByteLevelBPETokenizer(vocabulary, merges))
