"""A run folder: the store, and the files that are written from it."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from butfor.results.analyses import Analysis, analyse
from butfor.run.documents import Documents
from butfor_services.metrics.ledger import Ledger
from butfor_services.model_gateway.store import AnswerStore
from butfor_shared.database import open_database
from butfor_shared.errors import BadInput
from butfor_shared.messages import Frozen, Graph, Sweep, Verdict

STORE, SETTINGS, LOCK = "store.sqlite", "settings.json", ".lock"
VERDICTS, METRICS, REPORT, GRAPHS = "verdicts.jsonl", "metrics.json", "report.html", "graphs.jsonl"


class Manifest(Frozen):
    """settings.json: what the folder's latest run was."""

    format: int = 1
    command: str
    sweep: Sweep
    settings: dict[str, Any]


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = open_database(path / STORE)
        self.store, self.ledger = AnswerStore(self.database), Ledger(self.database)
        self.documents = Documents(self.database)

    @classmethod
    @contextmanager
    def create(cls, path: Path, manifest: Manifest) -> Iterator[Self]:
        """Makes or resumes a run folder, and keeps other runs out of it."""
        with ExitStack() as stack:
            try:
                _claim(path, LOCK, STORE)
                stack.enter_context(FileLock(path / LOCK, timeout=0))
            except Timeout:
                raise BadInput(f"--out {path}: another run is using it") from None
            except OSError as error:
                raise BadInput(f"--out {path}: {error.strerror}") from None
            folder = cls(path)
            stack.enter_context(closing(folder.database))
            if (path / SETTINGS).exists() and folder.manifest.sweep.id != manifest.sweep.id:
                for outdated in (VERDICTS, METRICS, REPORT, GRAPHS):
                    (path / outdated).unlink(missing_ok=True)
            folder.write(SETTINGS, [manifest.model_dump_json(indent=2)])
            yield folder

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator[Self]:
        if not ((path / STORE).is_file() and (path / SETTINGS).is_file()):
            raise BadInput(f"{path} is not a run folder: it needs {STORE} and {SETTINGS}")
        folder = cls(path)
        with closing(folder.database):
            yield folder

    @property
    def manifest(self) -> Manifest:
        return Manifest.model_validate_json((self.path / SETTINGS).read_bytes())

    def verdicts(self) -> Iterator[Verdict]:
        return self.ledger.verdicts(self.manifest.sweep.id)

    def graphs(self) -> Iterator[Graph]:
        return (analysis.graph for analysis in self.analyses())

    def analyses(self) -> Iterator[Analysis]:
        sweep = self.manifest.sweep
        if self.manifest.command == "identify":
            documents, parts = self.documents.read(sweep.id), self.ledger.parts(sweep.id)
            yield from analyse(sweep, documents, parts, self.verdicts())

    def write(self, name: str, lines: Iterable[str]) -> None:
        write_privately(self.path / name, lines)


def write_privately(file: Path, lines: Iterable[str]) -> None:
    """A reader sees the old file or the new one, never a part."""
    draft = file.with_name(f".{file.name}.draft")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8", newline="\n") as stream:
            stream.writelines(f"{line}\n" for line in lines)
        draft.replace(file)
    except OSError as error:
        raise BadInput(f"{file} can't be written: {error.strerror}") from None


def _claim(path: Path, *files: str) -> None:
    """The folder is hidden from git and from other users, so it must not be one of the user's."""
    is_ours = (path / LOCK).exists() or (path / STORE).exists()
    if path.is_dir() and not is_ours and any(path.iterdir()):
        raise BadInput(f"--out {path}: it holds other files; name a new or empty folder")
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.chmod(0o700)
    for name in files:
        (path / name).touch(mode=0o600)
    (path / ".gitignore").write_text("*\n")


def make_private(file: Path) -> None:
    """Makes an empty file that only its owner can read, in a new folder that git ignores."""
    try:
        if not file.parent.exists():
            _claim(file.parent, file.name)
        file.touch(mode=0o600)
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror}") from None
