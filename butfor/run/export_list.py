"""Remembers the files exported from a run, so that stale ones can be found."""

from collections.abc import Iterable
from hashlib import file_digest
from pathlib import Path

from butfor_shared.database import Database


class ExportList:
    """A file that has been edited since is the user's, and is never deleted."""

    def __init__(self, database: Database, folder: Path) -> None:
        self._database, self._folder = database, folder.resolve()
        database.execute("CREATE TABLE IF NOT EXISTS exports (path TEXT PRIMARY KEY, digest TEXT)")

    def add(self, files: Iterable[Path]) -> None:
        rows = [(self._name(file), _digest(file)) for file in files]
        self._database.executemany("REPLACE INTO exports VALUES (?, ?)", rows)
        self._database.commit()

    def files(self) -> list[Path]:
        return list(self._digests())

    def delete_inside(self) -> None:
        """Deletes those in the run folder."""
        self._delete(file for file in self.files() if file.is_relative_to(self._folder))

    def delete_tables(self, folder: Path, *, but: Iterable[Path]) -> None:
        """Deletes those that an earlier `--csv` left in a folder."""
        tables = {file for file in self.files() if file.suffix == ".csv"}
        stale = tables - {file.resolve() for file in but}
        self._delete(file for file in stale if file.parent == folder.resolve())

    def _delete(self, files: Iterable[Path]) -> None:
        digests = self._digests()
        for file in files:
            if _digest(file) == digests[file]:
                file.unlink()
                self._database.execute("DELETE FROM exports WHERE path = ?", [self._name(file)])
        self._database.commit()

    def _digests(self) -> dict[Path, str]:
        rows = self._database.execute("SELECT path, digest FROM exports ORDER BY path")
        found = {self._folder / name: digest for name, digest in rows}
        return {file: digest for file, digest in found.items() if file.is_file()}

    def _name(self, file: Path) -> str:
        """Files in the run folder move with it."""
        file = file.resolve()
        return str(file.relative_to(self._folder) if file.is_relative_to(self._folder) else file)


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest()
