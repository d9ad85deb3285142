"""Every prompt and every paid call, so that no answer is bought twice."""

from typing import NamedTuple

import orjson

from butfor_shared.database import Database
from butfor_shared.messages import Call, Request, Usage, Wording

TABLES = """
CREATE TABLE IF NOT EXISTS passages (id TEXT PRIMARY KEY, lead TEXT, passage TEXT);
CREATE TABLE IF NOT EXISTS prompts (id TEXT PRIMARY KEY, passage TEXT, question TEXT, focus TEXT);
CREATE TABLE IF NOT EXISTS calls (prompt TEXT, id TEXT, model TEXT, call TEXT, UNIQUE (prompt, id));
"""


class Spending(NamedTuple):
    calls: int
    usage: Usage
    cost: float | None


class AnswerStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._last_passage = ""
        database.executescript(TABLES)

    def add(self, name: str, request: Request, call: Call) -> None:
        self.add_prompt(name, request.wording)
        self.add_call(name, request.model, call)

    def add_prompt(self, name: str, wording: Wording) -> None:
        passage = wording.prefix_id
        if passage != self._last_passage:
            row = (passage, wording.lead, wording.passage)
            self._database.execute("INSERT OR IGNORE INTO passages VALUES (?, ?, ?)", row)
            self._last_passage = passage
        self._database.execute(
            "INSERT OR IGNORE INTO prompts VALUES (?, ?, ?, ?)",
            (name, passage, wording.question, orjson.dumps(wording.focus).decode()),
        )

    def add_call(self, name: str, model: str, call: Call) -> None:
        row = (name, call.id, model, call.model_dump_json())
        self._database.execute("INSERT OR IGNORE INTO calls VALUES (?, ?, ?, ?)", row)
        self._database.commit_soon()

    def calls(self, name: str) -> list[Call]:
        query = "SELECT call FROM calls WHERE prompt = ? ORDER BY rowid"
        return [Call.model_validate_json(call) for (call,) in self._database.execute(query, [name])]

    def wording(self, name: str) -> Wording | None:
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
