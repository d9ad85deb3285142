"""The documents of an `identify` run. Each command's sweep adds some, or replaces them."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from butfor_shared.database import Database
from butfor_shared.ids import digest
from butfor_shared.messages.documents import CHECKED, Document

TABLES = """
CREATE TABLE IF NOT EXISTS documents (
    sweep TEXT, position INTEGER, document TEXT, UNIQUE (sweep, position)
);
CREATE TABLE IF NOT EXISTS entries (
    id TEXT PRIMARY KEY, origin TEXT, content TEXT, sweep TEXT, position INTEGER, day TEXT,
    choices TEXT, models TEXT, engine TEXT
);
"""


class Recipe(NamedTuple):
    """How a document was analysed, as digests. Release 0.2.0 recorded only the first."""

    choices: str
    """What the user chose: methods, models, samples and the like."""
    models: str = ""
    """Who answered: the models' addresses, revisions and options."""
    engine: str = ""
    """The release, a space, and butfor's own prompts and weights. 0.3.0 gave only a digest."""

    @property
    def release(self) -> str:
        return self.engine.rpartition(" ")[0]


class Entry(NamedTuple):
    """One of the run's documents, and where its current results are."""

    id: str
    origin: str | None
    """Its file, if the id was made from that file's name."""
    content: str
    sweep: str
    position: int
    analysed_at: str
    """In ISO format. Release 0.3.0 kept only the day."""
    recipe: Recipe

    @property
    def analysed(self) -> datetime:
        return datetime.fromisoformat(self.analysed_at).astimezone()

    @property
    def part(self) -> tuple[str, int]:
        return self.sweep, self.position


def content_of(document: Document) -> str:
    """What an entry keeps, to tell whether its document has changed."""
    return digest(document.model_dump_json())


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database
        database.executescript(TABLES)

    def entries(self) -> list[Entry]:
        """Those that the last command named come last, in its order."""
        rows = self._database.execute("SELECT * FROM entries ORDER BY rowid")
        return [Entry._make([*row[:6], Recipe(*row[6:])]) for row in rows]

    def enter(self, entries: Iterable[Entry]) -> None:
        rows = ((*entry[:6], *entry.recipe) for entry in entries)
        self._database.executemany(
            "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows
        )

    def withdraw(self, ids: Collection[str]) -> None:
        self._database.executemany("DELETE FROM entries WHERE id = ?", [[name] for name in ids])

    def keep(self, sweep: str, lines: Iterable[bytes], start: int = 0) -> None:
        rows = ((sweep, position, line.decode()) for position, line in enumerate(lines, start))
        self._database.executemany("INSERT OR IGNORE INTO documents VALUES (?, ?, ?)", rows)

    def read(self, entry: Entry) -> Document:
        query = "SELECT document FROM documents WHERE sweep = ? AND position = ?"
        (line,) = self._database.execute(query, entry.part).fetchone()
        return Document.model_validate_json(line, context=CHECKED)

    def versions(self) -> Iterator[tuple[str, str, int]]:
        """The id, sweep and position of every stored document, replaced ones included."""
        query = "SELECT json_extract(document, '$.id'), sweep, position FROM documents"
        return self._database.execute(f"{query} ORDER BY sweep, position")

    def set_meta(self, entry: Entry, meta: object) -> None:
        line = self.read(entry).model_copy(update={"meta": meta}).to_json().decode()
        query = "UPDATE documents SET document = ? WHERE sweep = ? AND position = ?"
        self._database.execute(query, [line, *entry.part])

    def erase(self, sweep: str, position: int) -> None:
        query = "DELETE FROM documents WHERE sweep = ? AND position = ?"
        self._database.execute(query, [sweep, position])
