"""The run folder of a command that names none."""

from itertools import count
from pathlib import Path

from pydantic_core import from_json

from butfor.run.folder import METRICS, STORE, RunFolder
from butfor.run.manifest import Manifest, read_manifest
from butfor_services.dataset_producer import Source

RUNS = Path("runs")


def default_folder(manifest: Manifest, inputs: Source) -> Path:
    """Only an unfinished run is resumed: the model behind a name may have changed since."""
    name = f"{manifest.command}-{manifest.work[:8]}"
    if not manifest.sweep.models:
        return RUNS / name
    for path in sorted(RUNS.glob(f"{manifest.command}-*")):
        if not _is_finished(path) and _has_same_work(path, manifest, inputs):
            return path
    paths = (RUNS / (name if number == 1 else f"{name}-{number}") for number in count(1))
    return next(path for path in paths if not path.exists())


def _is_finished(path: Path) -> bool:
    try:
        return bool(from_json((path / METRICS).read_bytes())["complete"])
    except (OSError, ValueError, KeyError):
        return False


def _has_same_work(path: Path, manifest: Manifest, inputs: Source) -> bool:
    old = read_manifest(path)
    if old is None or old.version is not None:
        return old is not None and old.work == manifest.work
    # Release 0.2.0 gave the same work another id.
    if old.choices != manifest.choices or not (path / STORE).exists():
        return False
    with RunFolder.open(path) as folder:
        if folder.has_documents:
            held = [entry.id for entry in folder.documents.entries()]
            return held == [from_json(line)["id"] for line in inputs.lines()]
        return folder.ledger.progress(old.sweep.id).parts == inputs.parts
