"""A run folder: the store, and the files that are written from it."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from butfor.run.documents import Documents, Entry
from butfor.run.export_list import ExportList
from butfor.run.files import hide_folder, write_whole
from butfor.run.manifest import SETTINGS, Manifest, read_manifest
from butfor.run.old_documents import enter_old_documents
from butfor_services.metrics.ledger import Ledger
from butfor_services.model_gateway.store import AnswerStore
from butfor_shared.database import open_database
from butfor_shared.errors import BadInput, Stopped
from butfor_shared.messages import Graph, Verdict

STORE, LOCK = "store.sqlite", ".lock"
VERDICTS, METRICS, REPORT, GRAPHS = "verdicts.jsonl", "metrics.json", "report.html", "graphs.jsonl"
CARD = "card.md"
RESULTS = (
    *(VERDICTS, METRICS, REPORT, GRAPHS, CARD, "recurring.json", "reports.csv"),
    *("report-no-text.html", "card-no-text.md"),
)
EARLIER, CORRECTIONS = "earlier", "corrections.yaml"
UNFINISHED = "Its analysis is unfinished; run the same command again."

Part = tuple[str, int | None]
"""A sweep, and the position of one part of it or None for all."""


class RunFolder:
    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path, self.manifest = path, manifest
        self.database = open_database(path / STORE)
        self.store, self.ledger = AnswerStore(self.database), Ledger(self.database)
        self.documents = Documents(self.database)
        self.exports = ExportList(self.database, path)

    @classmethod
    @contextmanager
    def open(cls, path: Path, *, alone: bool = False) -> Iterator[Self]:
        """Opens a folder that exists. `alone` keeps other runs out of it meanwhile."""
        if not (read_manifest(path) and (path / STORE).is_file()):
            raise BadInput(f"{path} is not a run folder: it needs butfor's {STORE} and {SETTINGS}")
        with ExitStack() as stack:
            if alone:
                stack.enter_context(_locked(path))
            yield stack.enter_context(cls._connect(path))

    @classmethod
    @contextmanager
    def create(cls, path: Path, manifest: Manifest) -> Iterator[Self]:
        """Makes a run folder, or opens it with the manifest that it has, and keeps others out."""
        require_usable(path, manifest.command)
        try:
            if not (path / SETTINGS).exists():
                # First, so that a folder which a crash left half made is known to be ours.
                write_whole(path / SETTINGS, [manifest.model_dump_json(indent=2)])
            hide_folder(path)
            (path / STORE).touch(mode=0o600)
        except OSError as error:
            raise BadInput(f"--out {path}: {error.strerror}") from None
        with _locked(path), cls._connect(path) as folder:
            yield folder

    @classmethod
    @contextmanager
    def _connect(cls, path: Path) -> Iterator[Self]:
        manifest = read_manifest(path)
        assert manifest
        folder = cls(path, manifest)
        with closing(folder.database):
            if folder.has_documents and manifest.version is None:
                enter_old_documents(manifest, path / GRAPHS, folder.documents, folder.ledger)
                folder.database.commit()
            yield folder

    @property
    def has_documents(self) -> bool:
        return self.manifest.command == "identify"

    @property
    def is_complete(self) -> bool:
        """Whether every verdict is there, though some may have failed."""
        if self.has_documents:
            return not self.unfinished()
        return self.ledger.progress(self.manifest.sweep.id).is_complete

    def unfinished(self) -> set[str]:
        """The ids of the documents that lack a verdict or their graph."""
        entries = self.documents.entries()
        finished = {sweep: self.ledger.finished(sweep) for sweep in {e.sweep for e in entries}}
        return {entry.id for entry in entries if entry.position not in finished[entry.sweep]}

    def parts(self) -> list[Part]:
        """Where the run's verdicts are in the ledger, in the order of the input."""
        if self.has_documents:
            return [entry.part for entry in self.documents.entries()]
        return [(self.manifest.sweep.id, None)]

    def verdict_lines(self) -> Iterator[str]:
        for sweep, position in self.parts():
            yield from self.ledger.lines(sweep, position)

    def verdicts(self) -> Iterator[Verdict]:
        return map(Verdict.model_validate_json, self.verdict_lines())

    def graphs(self) -> Iterator[Graph]:
        """One for each document of `identify`."""
        return map(self._graph, self.documents.entries())

    def note_reuse(self, parts: Iterable[Part]) -> None:
        """Counts the answers behind results that are kept as they are."""
        for sweep, position in parts:
            verdicts = self.ledger.verdicts(sweep, position)
            for reply in {answer.reply for verdict in verdicts for answer in verdict.answers}:
                self.store.note_used(self.store.calls(reply))

    def write(self, name: str, lines: Iterable[str]) -> None:
        try:
            write_whole(self.path / name, lines)
        except OSError as error:
            raise Stopped(f"{self.path / name} can't be written ({error.strerror})") from None

    def begin(self, manifest: Manifest) -> None:
        """Starts a command in the folder. What the files say of an earlier one is now stale."""
        if manifest.sweep.id != self.manifest.sweep.id and not self.has_documents:
            self._set_results_aside()
        self.delete_results()
        self.save_manifest(manifest)

    def delete_results(self) -> None:
        """Only files that can be written again from the store go."""
        for name in RESULTS:
            (self.path / name).unlink(missing_ok=True)
        self.exports.delete_inside()

    def save_manifest(self, manifest: Manifest) -> None:
        self.write(SETTINGS, [manifest.model_dump_json(indent=2)])
        self.manifest = manifest

    def _set_results_aside(self) -> None:
        aside = self.path / EARLIER / self.manifest.sweep.id[:8]
        if (self.path / METRICS).exists():
            write_whole(aside / SETTINGS, [self.manifest.model_dump_json(indent=2)])
            for name in RESULTS:
                if (self.path / name).exists():
                    (self.path / name).replace(aside / name)

    def _graph(self, entry: Entry) -> Graph:
        graph = self.ledger.graph(entry.sweep, entry.position)
        if graph is None:
            return Graph(
                id=entry.id, events=[], links=[], root_causes=[], status="failed", note=UNFINISHED
            )
        return graph


def require_usable(path: Path, command: str) -> None:
    """Changes nothing. The folder will be hidden and overwritten, so it must be empty or ours."""
    manifest = read_manifest(path)
    try:
        names = {file.name for file in path.iterdir() if file.suffix != ".draft"}
        names.discard(CORRECTIONS)
    except FileNotFoundError:
        return
    except OSError as error:
        raise BadInput(f"--out {path}: {error.strerror}") from None
    is_half_made = names <= {SETTINGS, ".gitignore"}
    if names and not (manifest and (STORE in names or is_half_made)):
        raise BadInput(f"--out {path}: it holds other files; name a new or empty folder")
    if manifest and manifest.command != command:
        raise BadInput(f"--out {path}: it holds a run of `{manifest.command}`; name another folder")


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    try:
        lock = FileLock(path / LOCK, timeout=0, mode=0o600).acquire()
    except Timeout:
        raise BadInput(f"{path}: another run is using it") from None
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    with lock:
        yield
