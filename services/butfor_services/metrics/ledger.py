"""Holds each verdict and each graph once, however often it is delivered."""

from collections.abc import Iterator
from typing import NamedTuple

from pydantic_core import to_json

from butfor_shared.database import Database
from butfor_shared.messages import Expected, Graph, Submitted, Verdict
from butfor_shared.messages.audits import Terms

Entry = Verdict | Graph | Submitted | Expected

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
CREATE TABLE IF NOT EXISTS failed_parts (
    sweep TEXT, position INTEGER, part TEXT, attempt INTEGER, expected TEXT,
    UNIQUE (sweep, position, part)
);
CREATE TABLE IF NOT EXISTS graphs (
    sweep TEXT, position INTEGER, id TEXT, version TEXT, status TEXT, attempt INTEGER, graph TEXT,
    UNIQUE (sweep, position, id, version)
);
CREATE TABLE IF NOT EXISTS sweeps (sweep TEXT PRIMARY KEY, parts INTEGER);
CREATE TABLE IF NOT EXISTS terms (sweep TEXT PRIMARY KEY, terms TEXT);
"""
FIRST_WINS = """
INSERT INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
SET status = excluded.status, attempt = excluded.attempt, verdict = excluded.verdict
WHERE status = 'failed' AND (excluded.status != 'failed' OR excluded.attempt >= attempt)
"""
LATEST_WINS = """
REPLACE INTO graphs SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7 WHERE ?5 != 'failed' OR NOT EXISTS (
    SELECT * FROM graphs WHERE (sweep, position, id, version) = (?1, ?2, ?3, ?4)
    AND (status != 'failed' OR attempt > ?6)
)
"""
FINISHED = """
SELECT position FROM parts WHERE sweep = ?1
AND verdicts <= (
    SELECT count(*) FROM verdicts WHERE sweep = ?1 AND part = position AND status != 'failed'
)
AND (NOT ?2 OR position IN (SELECT position FROM graphs WHERE sweep = ?1 AND status != 'failed'))
"""


class Progress(NamedTuple):
    verdicts: int
    failed: int
    expected: int
    parts_announced: int
    parts: int | None
    parts_failed: int
    graphs: int
    graphs_failed: int

    @property
    def is_complete(self) -> bool:
        """Whether every part has been read, and has given its verdicts."""
        return self.parts == self.parts_announced and self.verdicts >= self.expected

    @property
    def has_failures(self) -> bool:
        return bool(self.failed or self.parts_failed or self.graphs_failed)

    def has_ended(self, *, with_graphs: bool) -> bool:
        """Whether nothing more is to come, though some of it may have failed."""
        if self.parts != self.parts_announced + self.parts_failed:
            return False
        return self.verdicts >= self.expected and (self.graphs == self.parts or not with_graphs)


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database
        database.executescript(TABLES)

    def record(self, message: Entry) -> None:
        """Whatever failed may be replaced. Otherwise the first verdict wins, and the last graph."""
        run, sweep = self._database.execute, message.sweep
        line = message.to_json().decode()
        if isinstance(message, Verdict):
            place = (*message.position, message.item, message.id)
            run(FIRST_WINS, (sweep, *place, message.status, message.attempt, line))
        elif isinstance(message, Graph):
            name = (message.position, message.id, message.version or "")
            run(LATEST_WINS, (sweep, *name, message.status, message.attempt, line))
        elif isinstance(message, Submitted):
            run("INSERT OR IGNORE INTO sweeps VALUES (?, ?)", (sweep, message.parts))
            if message.terms:
                run("REPLACE INTO terms VALUES (?, ?)", (sweep, message.terms.model_dump_json()))
        elif message.error:
            row = (sweep, message.position, message.part, message.attempt, line)
            run("REPLACE INTO failed_parts VALUES (?, ?, ?, ?, ?)", row)
        else:
            row = (sweep, message.position, message.part, message.verdicts, line)
            run("INSERT OR IGNORE INTO parts VALUES (?, ?, ?, ?, ?)", row)
        self._database.commit_soon()

    def set_meta(self, sweep: str, position: int, meta: object) -> None:
        """Of a part's verdicts and its graph, which otherwise stay as they are."""
        values = [to_json(meta).decode(), sweep, position]
        self._database.execute(
            "UPDATE verdicts SET verdict = json_set(verdict, '$.meta', json(?))"
            " WHERE (sweep, part) = (?, ?)",
            values,
        )
        self._database.execute(
            "UPDATE graphs SET graph = json_set(graph, '$.meta', json(?))"
            " WHERE (sweep, position) = (?, ?)",
            values,
        )
        self._database.commit_soon()

    def erase(self, sweep: str, position: int) -> None:
        self._database.execute(
            "DELETE FROM verdicts WHERE (sweep, part) = (?, ?)", [sweep, position]
        )
        for table in ("parts", "failed_parts", "graphs"):
            statement = f"DELETE FROM {table} WHERE (sweep, position) = (?, ?)"
            self._database.execute(statement, [sweep, position])
        self._database.commit_soon()

    def progress(self, sweep: str, attempt: int = 0) -> Progress:
        """What failed in an earlier attempt is still to come."""
        total, failed, outdated, *rest = self._database.execute(
            """SELECT * FROM
            (SELECT count(*) FROM verdicts WHERE sweep = ?1),
            (SELECT count(*), count(nullif(attempt < ?2, 0)) FROM verdicts
                WHERE sweep = ?1 AND status = 'failed'),
            (SELECT coalesce(sum(verdicts), 0), count(*) FROM parts WHERE sweep = ?1),
            (SELECT max(parts) FROM sweeps WHERE sweep = ?1),
            (SELECT count(*) FROM failed_parts WHERE sweep = ?1 AND attempt >= ?2 AND NOT EXISTS (
                SELECT * FROM parts WHERE sweep = ?1
                AND (position, part) = (failed_parts.position, failed_parts.part))),
            (SELECT count(*), count(nullif(status = 'failed', 0)) FROM graphs
                WHERE sweep = ?1 AND (status != 'failed' OR attempt >= ?2))""",
            [sweep, attempt],
        ).fetchone()
        return Progress(total - outdated, failed - outdated, *rest)

    def finished(self, sweep: str, *, with_graphs: bool = True) -> set[int]:
        """The positions of the parts that have all of their results, with no failure."""
        return {position for (position,) in self._database.execute(FINISHED, [sweep, with_graphs])}

    def last_attempt(self, sweep: str) -> int:
        """The last attempt in which anything failed, or -1."""
        query = """SELECT coalesce(max(attempt), -1) FROM (
            SELECT attempt FROM verdicts WHERE sweep = ?1 AND status = 'failed'
            UNION SELECT attempt FROM graphs WHERE sweep = ?1 AND status = 'failed'
            UNION SELECT attempt FROM failed_parts WHERE sweep = ?1)"""
        return int(self._database.execute(query, [sweep]).fetchone()[0])

    def terms(self, sweep: str) -> Terms | None:
        row = self._database.execute("SELECT terms FROM terms WHERE sweep = ?", [sweep]).fetchone()
        return Terms.model_validate_json(row[0]) if row else None

    def parts(self, sweep: str) -> Iterator[Expected]:
        query = "SELECT expected FROM parts WHERE sweep = ? ORDER BY position"
        return (Expected.model_validate_json(e) for (e,) in self._database.execute(query, [sweep]))

    def part(self, sweep: str, position: int) -> Expected | None:
        query = "SELECT expected FROM parts WHERE (sweep, position) = (?, ?)"
        row = self._database.execute(query, [sweep, position]).fetchone()
        return Expected.model_validate_json(row[0]) if row else None

    def failed_parts(self, sweep: str, attempt: int) -> Iterator[Expected]:
        query = "SELECT expected FROM failed_parts WHERE sweep = ? AND attempt >= ?"
        rows = self._database.execute(query, [sweep, attempt])
        return (Expected.model_validate_json(line) for (line,) in rows)

    def lines(self, sweep: str, position: int | None = None) -> Iterator[str]:
        """A sweep's or a part's verdicts as JSON, in the input's order, with an item's together."""
        one_part = "" if position is None else "AND part = :position"
        rows = self._database.execute(
            f"SELECT verdict FROM verdicts WHERE sweep = :sweep {one_part}"
            " ORDER BY part, place, item, id",
            {"sweep": sweep, "position": position},
        )
        return (line for (line,) in rows)

    def verdicts(self, sweep: str, position: int | None = None) -> Iterator[Verdict]:
        return map(Verdict.model_validate_json, self.lines(sweep, position))

    def graph(self, sweep: str, position: int) -> Graph | None:
        query = "SELECT graph FROM graphs WHERE (sweep, position) = (?, ?) ORDER BY rowid DESC"
        row = self._database.execute(query, [sweep, position]).fetchone()
        return Graph.model_validate_json(row[0]) if row else None

    def graphs(self, sweep: str) -> Iterator[Graph]:
        """One for each document: of a stream's that was edited, the one published last."""
        query = """SELECT graph FROM (
            SELECT graph, position, id, row_number() OVER (
                PARTITION BY position, id ORDER BY json_extract(graph, '$.published[0]') DESC,
                json_extract(graph, '$.published[1]') DESC, rowid DESC
            ) AS age FROM graphs WHERE sweep = ?
        ) WHERE age = 1 ORDER BY position, id"""
        return (Graph.model_validate_json(g) for (g,) in self._database.execute(query, [sweep]))
