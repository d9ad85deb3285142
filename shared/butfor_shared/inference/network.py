"""A frozen encoder that is ready to run, and the cache of built graphs."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from platformdirs import user_cache_path
from safetensors import SafetensorError

from butfor_shared.errors import BadInput
from butfor_shared.ids import digest
from butfor_shared.inference.checkpoints import Checkpoint
from butfor_shared.inference.recipes import Recipe
from butfor_shared.inference.sessions import open_session

log = logging.getLogger("butfor")

Floats = NDArray[np.float32]

_GRAPH, _PROBE = "graph.onnx", "probe.onnx"


class Output(NamedTuple):
    states: Floats
    """(token, width). The recipe's layers lie side by side."""
    attention: list[Floats]
    """For each layer: (head, attending token, attended token)."""
    pooled: Floats | None
    logits: Floats | None


class Network:
    """Loading blocks: the first use downloads the checkpoint and builds its graph."""

    def __init__(self, checkpoint: Checkpoint, recipe: Recipe) -> None:
        folder = _built_graph(checkpoint, recipe)
        overflows = _byte_products_overflow(folder / _PROBE)
        self._session = open_session(folder / _GRAPH, unsigned_weights=overflows)
        self._names = [output.name for output in self._session.get_outputs()]

    def run(self, ids: Sequence[int]) -> Output:
        """One sequence of at most 512 tokens, special ones included, on the caller's thread."""
        values = self._session.run(self._names, {"ids": np.array(ids, np.int64)})
        outputs = dict(zip(self._names, values, strict=True))
        attention = [value for name, value in outputs.items() if name.startswith("attention.")]
        return Output(outputs["states"], attention, outputs.get("pooled"), outputs.get("logits"))


def _byte_products_overflow(probe: Path) -> bool:
    """An x86 CPU without VNNI adds products of unsigned and signed bytes in 16 bits.

    The runtime can make the weights unsigned, which is exact and takes twice as long. Asked to,
    it does so on some CPUs that have no need, so this tries a product instead.
    """
    [error] = open_session(probe).run(None, {"ids": np.zeros(8, np.int64)})
    return bool(error.any())


def _built_graph(checkpoint: Checkpoint, recipe: Recipe) -> Path:
    """A graph's folder appears whole or not at all, and one process builds it while others wait."""
    config, weights = checkpoint.config(), checkpoint.file("model.safetensors")
    cache = user_cache_path("butfor") / "graphs"
    folder = cache / digest(config, _identity(weights), _recipe_key(recipe))
    if folder.exists():
        return folder

    # Only building needs onnx, which takes half a second to import.
    from butfor_shared.inference.architectures import build
    from butfor_shared.inference.products import build_probe

    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")), TemporaryDirectory(dir=cache) as scratch:
            if not folder.exists():
                log.info("Preparing %s for this machine, once", checkpoint.name)
                draft = Path(scratch, "graph")
                draft.mkdir()
                build(config, weights, recipe, draft / _GRAPH)
                build_probe(draft / _PROBE)
                draft.rename(folder)
    except SafetensorError as error:
        raise BadInput(f"{weights} is damaged ({error}); delete it and fetch it again") from None
    except OSError as error:
        raise BadInput(
            f"{checkpoint.name} can't be prepared in {cache}: {error}. "
            "Make room there, or set XDG_CACHE_HOME to a folder that can be written."
        ) from None
    return folder


def _identity(weights: Path) -> tuple[str, int, int]:
    """Stands for the file's content, which would take longer to hash than to load."""
    status = weights.stat()
    return str(weights.resolve()), status.st_size, status.st_mtime_ns


def _recipe_key(recipe: Recipe) -> dict[str, object]:
    """The recipe, its updates' content, and the code that builds from them."""
    code = Path(__file__).parent
    files = [code / f"{name}.py" for name in ("architectures", "graphs", "products", "weights")]
    if recipe.updates:
        files.append(recipe.updates)
    content = sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    return asdict(recipe) | {"updates": None, "content": content}
