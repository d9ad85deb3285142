"""The run folder of a command that names none."""

from itertools import count
from pathlib import Path

from pydantic_core import from_json

from butfor.run.folder import CORRECTIONS, METRICS, STORE, RunFolder
from butfor.run.manifest import Manifest, read_manifest
from butfor.run.same_work import has_same_input, may_have_same_work
from butfor_services.dataset_producer import Source

RUNS = Path("runs")


def default_folder(manifest: Manifest, inputs: Source) -> Path:
    """With a model, only an unfinished run is resumed: the model may have changed since."""
    usual = RUNS / f"{manifest.command}-{manifest.work[:8]}"
    if not manifest.sweep.models:
        return usual if usual.exists() else _corrected_folder(manifest, inputs) or usual
    for path in unfinished_runs(manifest.command):
        if _has_same_work(path, manifest, inputs):
            return path
    numbered = (Path(f"{usual}-{number}") for number in count(2))
    return next(path for path in numbered if not path.exists()) if usual.exists() else usual


def unfinished_runs(command: str) -> list[Path]:
    return [path for path in sorted(RUNS.glob(f"{command}-*")) if not _is_finished(path)]


def _corrected_folder(manifest: Manifest, inputs: Source) -> Path | None:
    """An upgrade changes the usual name, and must not leave the user's corrections behind."""
    files = sorted(RUNS.glob(f"{manifest.command}-*/{CORRECTIONS}"))
    return next((f.parent for f in files if _has_same_work(f.parent, manifest, inputs)), None)


def _is_finished(path: Path) -> bool:
    try:
        return bool(from_json((path / METRICS).read_bytes())["complete"])
    except (OSError, ValueError, KeyError):
        return False


def _has_same_work(path: Path, manifest: Manifest, inputs: Source) -> bool:
    old = read_manifest(path)
    if old is None:
        return False
    if old.work == manifest.work:
        return True
    if not (may_have_same_work(old, manifest) and (path / STORE).exists()):
        return False
    with RunFolder.open(path) as folder:
        return has_same_input(folder, manifest, inputs)
