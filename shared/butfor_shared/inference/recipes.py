"""What to compute from a checkpoint."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Precision = Literal["int8", "float32"]


@dataclass(frozen=True)
class Recipe:
    layers: tuple[int, ...] = ()
    """Whose states to give, counted from 1; by default the last. Later layers are not run."""
    precision: Precision = "int8"
    updates: Path | None = None
    """Safetensors with NAME.a (rank, in) and NAME.b (out, rank). Matrix NAME gains b @ a."""
    attention: bool = False
    """Whether to give each layer's attention too."""
    classifier: bool = False
    """Whether to run DeBERTa's pooler and classifier on the first token."""
