"""Every prompt and every paid call, so that no answer is bought twice."""

from collections import OrderedDict
from typing import NamedTuple, Protocol

import orjson

from butfor_shared.database import Database
from butfor_shared.messages import Call, Reply, Request, Usage, Wording

TABLES = """
CREATE TABLE IF NOT EXISTS passages (id TEXT PRIMARY KEY, lead TEXT, passage TEXT);
CREATE TABLE IF NOT EXISTS prompts (id TEXT PRIMARY KEY, passage TEXT, question TEXT, focus TEXT);
CREATE TABLE IF NOT EXISTS calls (prompt TEXT, id TEXT, model TEXT, call TEXT, UNIQUE (prompt, id));
"""
WRITE_AT_ONCE = 100


class Store(Protocol):
    def recall(self, name: str, request: Request) -> list[Call]: ...

    def add(self, name: str, request: Request, call: Call) -> None: ...


class RecentAnswers:
    """For a gateway whose store is the topics. It spares a sweep's repeated prompts a call."""

    def __init__(self, size: int = 10_000) -> None:
        self._size = size
        self._calls: OrderedDict[tuple[str, str], list[Call]] = OrderedDict()

    def recall(self, name: str, request: Request) -> list[Call]:
        return list(self._calls.get((request.ask.sweep, name), ()))

    def add(self, name: str, request: Request, call: Call) -> None:
        self._calls.setdefault((request.ask.sweep, name), []).append(call)
        if len(self._calls) > self._size:
            self._calls.popitem(last=False)


class Spending(NamedTuple):
    calls: int
    usage: Usage
    cost: float | None


class AnswerStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._unwritten: dict[str, list[tuple[Request | Reply, Call]]] = {}
        database.executescript(TABLES)
        database.before_commit.append(self._write)

    def recall(self, name: str, request: Request) -> list[Call]:
        return self.calls(name)

    def add(self, name: str, request: Request | Reply, call: Call) -> None:
        self._unwritten.setdefault(name, []).append((request, call))
        if len(self._unwritten) >= WRITE_AT_ONCE:
            self._write()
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
            "SELECT lead, passages.passage, question, focus FROM prompts"
            " JOIN passages ON passages.id = prompts.passage WHERE prompts.id = ?",
            [name],
        ).fetchone()
        if row is None:
            return None
        return Wording(lead=row[0], passage=row[1], question=row[2], focus=orjson.loads(row[3]))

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
