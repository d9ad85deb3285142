"""A checkpoint's tensors by name, with low-rank updates added."""

import re
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file

from butfor_shared.inference.graphs import Array

# A model that was saved with a task's head has its own names under this prefix.
_PREFIX = re.compile(r"^(bert|deberta)\.")


class Weights:
    """Reads each tensor when it is asked for."""

    def __init__(self, path: Path, updates: Path | None) -> None:
        self._file = safe_open(path, framework="numpy")
        names = self._file.keys()
        self._stored_names = {_PREFIX.sub("", name): name for name in names}
        factors = load_file(updates) if updates else {}
        self._factors = {_PREFIX.sub("", name): value for name, value in factors.items()}
        if unknown := {name[: -len(".a")] for name in self._factors} - self._stored_names.keys():
            raise ValueError(f"{updates} updates weights that don't exist: {sorted(unknown)}")

    def __getitem__(self, name: str) -> Array:
        weights = self.stored(name).astype(np.float32)
        if f"{name}.a" in self._factors:
            a, b = (self._factors[f"{name}.{side}"].astype(np.float32) for side in "ab")
            weights += b @ a
        return weights

    def stored(self, name: str) -> Array:
        """In the file's own precision, with no update."""
        tensor: Array = self._file.get_tensor(self._stored_names[name])
        return tensor
