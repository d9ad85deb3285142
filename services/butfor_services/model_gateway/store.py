"""Every prompt and every paid call, so that no answer is bought twice."""

from collections import OrderedDict
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from time import time
from typing import NamedTuple, Protocol

import orjson

from butfor_services.model_gateway.identities import Origin, answer_key
from butfor_shared.database import Database
from butfor_shared.ids import digest
from butfor_shared.messages import TEMPERATURE, Call, Reply, Request, Usage, Wording

TABLES = """
CREATE TABLE IF NOT EXISTS passages (id TEXT PRIMARY KEY, lead TEXT, passage TEXT);
CREATE TABLE IF NOT EXISTS prompts (id TEXT PRIMARY KEY, passage TEXT, question TEXT, focus TEXT);
CREATE TABLE IF NOT EXISTS calls (prompt TEXT, id TEXT, model TEXT, call TEXT, UNIQUE (prompt, id));
CREATE TABLE IF NOT EXISTS framings (prompt TEXT PRIMARY KEY, system TEXT, reply_schema TEXT);
CREATE TABLE IF NOT EXISTS origins (settings TEXT, server TEXT, revision TEXT, identity TEXT);
CREATE TABLE IF NOT EXISTS losses (cost REAL);
"""
WRITE_AT_ONCE = 100


class Store(Protocol):
    def identify(self, origin: Origin, *, keep: bool) -> str:
        """The identity under which this model's answers are kept."""

    def note_used(self, calls: Sequence[Call]) -> None:
        """Is told which recalled calls served."""

    def recall(self, name: str, request: Request) -> list[Call]: ...

    def add(self, name: str, request: Request, call: Call) -> None: ...

    def note_lost(self, cost: float) -> None:
        """Is told the most that a call whose reply was lost may have cost."""


class RecentAnswers:
    """For a gateway whose store is the topics. It spares a sweep's repeated prompts a call."""

    def __init__(self, size: int = 10_000) -> None:
        self._size = size
        self._calls: OrderedDict[tuple[str, str], list[Call]] = OrderedDict()

    def identify(self, origin: Origin, *, keep: bool) -> str:
        return origin.identity

    def note_used(self, calls: Sequence[Call]) -> None:
        """None of them is from an earlier run."""

    def recall(self, name: str, request: Request) -> list[Call]:
        return list(self._calls.get((request.ask.sweep, name), ()))

    def add(self, name: str, request: Request, call: Call) -> None:
        self._calls.setdefault((request.ask.sweep, name), []).append(call)
        if len(self._calls) > self._size:
            self._calls.popitem(last=False)

    def note_lost(self, cost: float) -> None:
        """No later run will ask."""


class Spending(NamedTuple):
    calls: int
    usage: Usage
    cost: float | None


class Reuse(NamedTuple):
    answers: int
    since: datetime | None
    """When the oldest was bought. 0.2.0 kept no dates."""


class AnswerStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._unwritten: dict[str, list[tuple[Request | Reply, Call]]] = {}
        self._opened_at = time()
        self._reused: dict[str, float | None] = {}
        database.executescript(TABLES)
        database.before_commit.append(self._write)

    def identify(self, origin: Origin, *, keep: bool) -> str:
        """The first server to resume 0.2.0's answers adopts them, unless `keep` is false."""
        origin = self.as_last_seen(origin)
        query = (
            "SELECT server, revision, identity FROM origins WHERE settings = ? ORDER BY rowid DESC"
        )
        seen = self._database.execute(query, [origin.settings]).fetchall()
        same = [
            identity
            for server, revision, identity in seen
            if (server, revision) == (origin.server, origin.revision)
        ]
        if same:
            identity = same[0]
        elif not seen and self._has_undated_calls(origin.model):
            identity = origin.settings
        else:
            identity = origin.identity
        if keep:
            row = (origin.settings, origin.server, origin.revision, identity)
            self._database.execute("INSERT INTO origins VALUES (?, ?, ?, ?)", row)
            self._database.commit_soon()
        return str(identity)

    def as_last_seen(self, origin: Origin) -> Origin:
        """A server that is down, or wasn't asked, is taken to hold what it last held."""
        if origin.revision is not None:
            return origin
        query = "SELECT revision FROM origins WHERE server = ? ORDER BY rowid DESC"
        last = self._database.execute(query, [origin.server]).fetchone()
        return origin._replace(revision=last[0]) if last else origin

    def came_from(self, origin: Origin, name: str) -> bool:
        """Whether the answer stored under `name` is this model's."""
        identity, wording = self.identify(origin, keep=False), self.wording(name)
        if wording is None:
            return False
        return any(name == answer_key(identity, wording, each) for each in (0.0, TEMPERATURE))

    def _has_undated_calls(self, model: str) -> bool:
        query = "SELECT 1 FROM calls WHERE model = ? AND json_extract(call, '$.at') IS NULL"
        return self._database.execute(query, [model]).fetchone() is not None

    def note_used(self, calls: Sequence[Call]) -> None:
        for call in calls:
            if call.at is None or call.at < self._opened_at:
                self._reused[call.id] = call.at

    def reused(self) -> Reuse:
        """The calls of earlier runs that have served since the store was opened."""
        oldest = min((at or 0 for at in self._reused.values()), default=0)
        return Reuse(len(self._reused), datetime.fromtimestamp(oldest, UTC) if oldest else None)

    def recall(self, name: str, request: Request) -> list[Call]:
        return self.calls(name)

    def add(self, name: str, request: Request | Reply, call: Call) -> None:
        self._unwritten.setdefault(name, []).append((request, call))
        if len(self._unwritten) >= WRITE_AT_ONCE:
            self._write()
        self._database.commit_soon()

    def note_lost(self, cost: float) -> None:
        self._database.execute("INSERT INTO losses VALUES (?)", [cost])
        self._database.commit_soon()

    def _write(self) -> None:
        if not self._unwritten:
            return
        added = self._unwritten
        prompts = {name: calls[0][0].wording for name, calls in added.items()}
        passages = {wording.prefix_id: wording for wording in prompts.values()}
        insert = self._database.executemany
        insert(
            "INSERT OR IGNORE INTO passages VALUES (?, ?, ?)",
            [(name, wording.lead, wording.passage) for name, wording in passages.items()],
        )
        insert(
            "INSERT OR IGNORE INTO prompts VALUES (?, ?, ?, ?)",
            [
                (name, wording.prefix_id, wording.question, orjson.dumps(wording.focus).decode())
                for name, wording in prompts.items()
            ],
        )
        insert(
            "INSERT OR IGNORE INTO framings VALUES (?, ?, ?)",
            [
                (name, wording.system, wording.reply_schema)
                for name, wording in prompts.items()
                if wording.system or wording.reply_schema
            ],
        )
        insert(
            "INSERT OR IGNORE INTO calls VALUES (?, ?, ?, ?)",
            [
                (name, call.id, request.model, call.to_json().decode())
                for name, calls in added.items()
                for request, call in calls
            ],
        )
        added.clear()

    def calls(self, name: str) -> list[Call]:
        if name in self._unwritten:
            self._write()
        query = "SELECT call FROM calls WHERE prompt = ? ORDER BY rowid"
        return [Call.model_validate_json(call) for (call,) in self._database.execute(query, [name])]

    def wording(self, name: str) -> Wording | None:
        self._write()
        row = self._database.execute(
            "SELECT lead, passages.passage, question, focus, system, reply_schema FROM prompts"
            " JOIN passages ON passages.id = prompts.passage"
            " LEFT JOIN framings ON framings.prompt = prompts.id WHERE prompts.id = ?",
            [name],
        ).fetchone()
        if row is None:
            return None
        lead, passage, question, focus, system, reply_schema = row
        return Wording(
            lead=lead,
            passage=passage,
            question=question,
            focus=orjson.loads(focus),
            system=system or "",
            reply_schema=reply_schema or "",
        )

    def prompts_about(self, passages: Iterable[str]) -> set[str]:
        """The names of the prompts that show one of these passages whole."""
        self._write()
        wanted = set(map(digest, passages))
        stored = self._database.execute("SELECT id, passage FROM passages")
        kept = {name for name, passage in stored if digest(passage) in wanted}
        prompts = self._database.execute("SELECT id, passage FROM prompts")
        return {name for name, passage in prompts if passage in kept}

    def erase_all_but(self, names: Collection[str]) -> None:
        """Removes the text of every other prompt and reply. What they cost is still counted."""
        self._write()
        run = self._database.execute
        run("CREATE TEMP TABLE kept (id TEXT PRIMARY KEY)")
        self._database.executemany("INSERT OR IGNORE INTO kept VALUES (?)", zip(names))
        run("DELETE FROM prompts WHERE id NOT IN kept")
        run("DELETE FROM framings WHERE prompt NOT IN kept")
        run("DELETE FROM passages WHERE id NOT IN (SELECT passage FROM prompts)")
        run(
            "UPDATE calls SET prompt = '',"
            " call = json_remove(call, '$.samples', '$.narrowed_to', '$.error')"
            " WHERE prompt NOT IN kept"
        )
        run("DROP TABLE kept")

    def spent(self) -> float:
        """What counts against --max-cost: every call with a price, and those that were lost."""
        self._write()
        (dollars,) = self._database.execute(
            "SELECT (SELECT total(json_extract(call, '$.cost')) FROM calls)"
            " + (SELECT total(cost) FROM losses)"
        ).fetchone()
        return float(dollars)

    def spending(self) -> dict[str, Spending]:
        """By model, over every attempt in this run folder."""
        self._write()
        tokens = ", ".join(f"sum(json_extract(call, '$.usage.{f}'))" for f in Usage.model_fields)
        rows = self._database.execute(
            "SELECT model, count(*), count(json_extract(call, '$.cost')),"
            f" total(json_extract(call, '$.cost')), {tokens} FROM calls GROUP BY model"
        )
        return {
            model: Spending(
                calls,
                Usage(**dict(zip(Usage.model_fields, counts, strict=True))),
                cost if priced == calls else None,
            )
            for model, calls, priced, cost, *counts in rows
        }
