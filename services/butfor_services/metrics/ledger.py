"""Holds each verdict once, however often it is delivered."""

from collections.abc import Iterator
from typing import NamedTuple

from butfor_shared.database import Database
from butfor_shared.messages import Expected, Submitted, Verdict

TABLES = """
CREATE TABLE IF NOT EXISTS verdicts (
    sweep TEXT, part INTEGER, place INTEGER, item TEXT, id TEXT, status TEXT, attempt INTEGER,
    verdict TEXT,
    UNIQUE (sweep, part, place, item, id)
);
CREATE INDEX IF NOT EXISTS failures ON verdicts (sweep, attempt) WHERE status = 'failed';
CREATE TABLE IF NOT EXISTS parts (
    sweep TEXT, position INTEGER, part TEXT, verdicts INTEGER, expected TEXT,
    UNIQUE (sweep, position, part)
);
CREATE TABLE IF NOT EXISTS sweeps (sweep TEXT PRIMARY KEY, parts INTEGER);
"""
FIRST_WINS = """
INSERT INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
SET status = excluded.status, attempt = excluded.attempt, verdict = excluded.verdict
WHERE status = 'failed' AND (excluded.status != 'failed' OR excluded.attempt >= attempt)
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
        line = message.to_json().decode()
        if isinstance(message, Verdict):
            place = (*message.position, message.item, message.id)
            run(FIRST_WINS, (sweep, *place, message.status, message.attempt, line))
        elif isinstance(message, Expected):
            row = (message.position, message.part, message.verdicts, line)
            run("INSERT OR IGNORE INTO parts VALUES (?, ?, ?, ?, ?)", (sweep, *row))
        else:
            run("INSERT OR IGNORE INTO sweeps VALUES (?, ?)", (sweep, message.parts))
        self._database.commit_soon()

    def progress(self, sweep: str, attempt: int = 0) -> Progress:
        """A verdict that failed in an earlier attempt is still to come."""
        total, failed, outdated, *rest = self._database.execute(
            """SELECT * FROM
            (SELECT count(*) FROM verdicts WHERE sweep = ?1),
            (SELECT count(*), count(nullif(attempt < ?2, 0)) FROM verdicts
                WHERE sweep = ?1 AND status = 'failed'),
            (SELECT coalesce(sum(verdicts), 0), count(*) FROM parts WHERE sweep = ?1),
            (SELECT max(parts) FROM sweeps WHERE sweep = ?1)""",
            [sweep, attempt],
        ).fetchone()
        return Progress(total - outdated, failed - outdated, *rest)

    def parts(self, sweep: str) -> Iterator[Expected]:
        query = "SELECT expected FROM parts WHERE sweep = ? ORDER BY position"
        return (Expected.model_validate_json(e) for (e,) in self._database.execute(query, [sweep]))

    def last_attempt(self, sweep: str) -> int:
        """The last attempt in which anything failed, or -1."""
        query = (
            "SELECT coalesce(max(attempt), -1) FROM verdicts WHERE sweep = ? AND status = 'failed'"
        )
        return int(self._database.execute(query, [sweep]).fetchone()[0])

    def settled(self, sweep: str, position: int, per_item: int) -> list[int]:
        """The places of a part's items whose verdicts are all final."""
        rows = self._database.execute(
            "SELECT place FROM verdicts WHERE sweep = ? AND part = ? AND status != 'failed'"
            " GROUP BY place HAVING count(*) >= ?",
            [sweep, position, per_item],
        )
        return [place for (place,) in rows]

    def lines(self, sweep: str) -> Iterator[str]:
        """The sweep's verdicts as JSON, in the order of the input, with an item's together."""
        query = "SELECT verdict FROM verdicts WHERE sweep = ? ORDER BY part, place, item, id"
        return (line for (line,) in self._database.execute(query, [sweep]))

    def verdicts(self, sweep: str) -> Iterator[Verdict]:
        return map(Verdict.model_validate_json, self.lines(sweep))
