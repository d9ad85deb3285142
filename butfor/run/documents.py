"""The documents of an `identify` run, kept for its graphs and its report."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic_core import from_json

from butfor_shared.database import Database


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database
        database.execute(
            "CREATE TABLE IF NOT EXISTS documents"
            " (sweep TEXT, position INTEGER, document TEXT, UNIQUE (sweep, position))"
        )

    def keep(self, sweep: str, lines: Iterable[bytes]) -> None:
        rows = ((sweep, position, line.decode()) for position, line in enumerate(lines))
        self._database.executemany("INSERT OR IGNORE INTO documents VALUES (?, ?, ?)", rows)
        self._database.commit()

    def read(self, sweep: str) -> Iterator[dict[str, Any]]:
        """Each document's fields, in the order of the input."""
        query = "SELECT document FROM documents WHERE sweep = ? ORDER BY position"
        return (from_json(line) for (line,) in self._database.execute(query, [sweep]))
