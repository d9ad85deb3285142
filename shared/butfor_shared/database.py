"""The versioned SQLite file that holds answers and verdicts."""

import sqlite3
from pathlib import Path

from butfor_shared.errors import BadInput

FORMAT_VERSION = 1


def open_database(path: Path | str) -> sqlite3.Connection:
    """What has been committed survives a crash of the process."""
    try:
        database = sqlite3.connect(path)
        (version,) = database.execute("PRAGMA user_version").fetchone()
    except sqlite3.DatabaseError as error:
        raise BadInput(f"{path} can't be opened ({error}); name another folder") from None
    if version > FORMAT_VERSION:
        database.close()
        raise BadInput(f"{path} was written by a newer butfor (format {version}); upgrade butfor")
    database.executescript(
        f"PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA user_version={FORMAT_VERSION}"
    )
    return database
