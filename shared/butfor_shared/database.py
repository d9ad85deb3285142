"""The versioned SQLite file that holds answers and verdicts."""

import asyncio
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from butfor_shared.errors import BadInput

FORMAT_VERSION = 1
COMMIT_WITHIN = 0.5


class Database(sqlite3.Connection):
    """What has been committed survives a crash of the process."""

    def __init__(self, path: Path | str, *args: Any, **options: Any) -> None:
        super().__init__(path, *args, **options)
        self.before_commit: list[Callable[[], None]] = []
        """For those who hold rows back, to write them together."""
        self._file = Path(path).absolute() if str(path) not in {"", ":memory:"} else None
        self._timer: asyncio.TimerHandle | None = None
        self._failure: sqlite3.Error | None = None
        self._has_failed = asyncio.Event()

    def commit_soon(self) -> None:
        """One commit serves all the writes of the next half second. Raises if one has failed."""
        if self._failure:
            raise self._failure
        if self._timer is None:
            with suppress(RuntimeError):  # Outside an event loop, closing commits.
                loop = asyncio.get_running_loop()
                self._timer = loop.call_later(COMMIT_WITHIN, self._commit_on_time)

    async def watch(self) -> NoReturn:
        """Waits until a commit fails, and raises its error."""
        await self._has_failed.wait()
        assert self._failure
        raise self._failure

    def commit(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        try:
            for write in self.before_commit:
                write()
            super().commit()
        except sqlite3.Error as error:
            self._note_failure(error)
            raise

    def close(self) -> None:
        try:
            self.commit()
        finally:
            super().close()

    def _commit_on_time(self) -> None:
        try:
            self.commit()
            # SQLite goes on writing to a deleted file, and reports no error.
            if self._file and not self._file.exists():
                raise sqlite3.OperationalError("the file has been deleted")
        except sqlite3.Error as error:
            self._note_failure(error)

    def _note_failure(self, error: sqlite3.Error) -> None:
        self._failure = error
        self._has_failed.set()


def open_database(path: Path | str) -> Database:
    try:
        database = sqlite3.connect(path, factory=Database)
        (version,) = database.execute("PRAGMA user_version").fetchone()
    except sqlite3.DatabaseError as error:
        raise BadInput(f"{path} can't be opened ({error}); name another folder") from None
    if version > FORMAT_VERSION:
        database.close()
        raise BadInput(f"{path} was written by a newer butfor (format {version}); upgrade butfor")
    database.execute("PRAGMA synchronous=NORMAL")
    if version == 0:
        database.executescript(
            f"PRAGMA page_size=16384; PRAGMA journal_mode=WAL; PRAGMA user_version={FORMAT_VERSION}"
        )
    return database
