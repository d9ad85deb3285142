"""Holds each verdict once, however often it is delivered."""

from collections.abc import Iterator
from typing import NamedTuple

from butfor_shared.database import Database
from butfor_shared.messages import Expected, Submitted, Verdict

TABLES = """
CREATE TABLE IF NOT EXISTS verdicts (
    sweep TEXT, part INTEGER, place INTEGER, item TEXT, id TEXT, status TEXT, verdict TEXT,
    UNIQUE (sweep, part, place, item, id)
);
CREATE TABLE IF NOT EXISTS parts (
    sweep TEXT, part TEXT, verdicts INTEGER, PRIMARY KEY (sweep, part)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS sweeps (sweep TEXT PRIMARY KEY, parts INTEGER);
"""
FIRST_WINS = """
INSERT INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
SET status = excluded.status, verdict = excluded.verdict WHERE status = 'failed'
"""


class Progress(NamedTuple):
    verdicts: int
    failed: int
    expected: int
    parts_announced: int
    parts: int | None

    @property
    def is_complete(self) -> bool:
        return self.parts == self.parts_announced and self.verdicts >= self.expected


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database
        database.executescript(TABLES)

    def record(self, message: Verdict | Submitted | Expected) -> None:
        """The first verdict with an id wins, unless it failed."""
        run, sweep = self._database.execute, message.sweep
        if isinstance(message, Verdict):
            place = (*message.position, message.item, message.id)
            run(FIRST_WINS, (sweep, *place, message.status, message.model_dump_json()))
        elif isinstance(message, Expected):
            run(
                "INSERT OR IGNORE INTO parts VALUES (?, ?, ?)",
                (sweep, message.part, message.verdicts),
            )
        else:
            run("INSERT OR IGNORE INTO sweeps VALUES (?, ?)", (sweep, message.parts))
        self._database.commit_soon()

    def progress(self, sweep: str) -> Progress:
        row = self._database.execute(
            """SELECT * FROM
            (SELECT count(*), count(nullif(status != 'failed', 1)) FROM verdicts WHERE sweep = ?1),
            (SELECT coalesce(sum(verdicts), 0), count(*) FROM parts WHERE sweep = ?1),
            (SELECT max(parts) FROM sweeps WHERE sweep = ?1)""",
            [sweep],
        ).fetchone()
        return Progress(*row)

    def lines(self, sweep: str) -> Iterator[str]:
        """The sweep's verdicts as JSON, in the order of the input, with an item's together."""
        query = "SELECT verdict FROM verdicts WHERE sweep = ? ORDER BY part, place, item, id"
        return (line for (line,) in self._database.execute(query, [sweep]))

    def verdicts(self, sweep: str) -> Iterator[Verdict]:
        return map(Verdict.model_validate_json, self.lines(sweep))
