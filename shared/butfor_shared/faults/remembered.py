"""Keeps profiles in a run folder's database, so that a report costs nothing the second time."""

import sqlite3
from collections.abc import Iterable, Sequence

import numpy as np

from butfor_shared.faults.kinds import weights_digest
from butfor_shared.faults.profiles import Profile, Profiler, profiles_of
from butfor_shared.faults.wordings import Wordings, has_stated_cause, wordings_of
from butfor_shared.ids import digest
from butfor_shared.meaning import WIDTH
from butfor_shared.messages import Graph

TABLE = "CREATE TABLE IF NOT EXISTS cache_meanings (id TEXT PRIMARY KEY, vector BLOB)"


def remembering(database: sqlite3.Connection) -> Profiler:
    database.execute(TABLE)

    def recall(key: str) -> Profile | None:
        row = database.execute("SELECT vector FROM cache_meanings WHERE id = ?", (key,)).fetchone()
        return Profile(*np.split(np.frombuffer(row[0], np.float32), [-WIDTH])) if row else None

    def profile_once(reports: Sequence[Wordings]) -> list[Profile]:
        keys = [_key(wordings) for wordings in reports]
        known = {key: profile for key in keys if (profile := recall(key))}
        if new := {key: each for key, each in zip(keys, reports, strict=True) if key not in known}:
            known |= zip(new, profiles_of(list(new.values())), strict=True)
            rows = [(key, np.concatenate(known[key], dtype=np.float32).tobytes()) for key in new]
            database.executemany("INSERT OR REPLACE INTO cache_meanings VALUES (?, ?)", rows)
            database.commit()
        return [known[key] for key in keys]

    return profile_once


def forget_all_but(database: sqlite3.Connection, reports: Iterable[tuple[Graph, str]]) -> None:
    """Erases what `remembering` kept, but for these graphs with their texts. It doesn't commit."""
    database.execute(TABLE)
    kept = {_key(wordings_of(graph, text)) for graph, text in reports if has_stated_cause(graph)}
    stored = database.execute("SELECT id FROM cache_meanings").fetchall()
    erased = [row for row in stored if row[0] not in kept]
    database.executemany("DELETE FROM cache_meanings WHERE id = ?", erased)


def _key(wordings: Wordings) -> str:
    return digest(weights_digest(), wordings)
