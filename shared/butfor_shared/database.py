"""The versioned SQLite file that holds answers and verdicts."""

import asyncio
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from butfor_shared.errors import BadInput

FORMAT_VERSION = 1
COMMIT_WITHIN = 0.5


class Database(sqlite3.Connection):
    """What has been committed survives a crash of the process."""

    _timer: asyncio.TimerHandle | None = None

    @cached_property
    def before_commit(self) -> list[Callable[[], None]]:
        """For those who hold rows back, to write them together."""
        return []

    def commit_soon(self) -> None:
        """One commit serves all the writes of the next half second."""
        if self._timer is None:
            with suppress(RuntimeError):  # Outside an event loop, closing commits.
                self._timer = asyncio.get_running_loop().call_later(COMMIT_WITHIN, self.commit)

    def commit(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        for write in self.before_commit:
            write()
        super().commit()

    def close(self) -> None:
        self.commit()
        super().close()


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
