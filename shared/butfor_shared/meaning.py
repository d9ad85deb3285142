"""Vectors for what statements mean, for sorting root causes and finding those that recur."""

import sqlite3
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from butfor_shared.ids import digest
from butfor_shared.messages import Graph

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]
"""Gives a row of length 1 for each text."""

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
WIDTH, MOST_TOKENS = 384, 256
OPENING_CHARACTERS = 1500
LEAST_CHANCE, ALL_CAUSES, OPENING = 0.1, 0.5, 0.4
"""The other causes and the opening make up for a root cause that is vague, or is the wrong one."""
CAUSES = ("root-cause", "trigger", "contributing", "step")


def meanings_of(reports: Sequence[tuple[Graph, str]], embed: Embed) -> Vectors:
    """A row for why each incident happened. A report is a graph with a root cause, and its text."""
    texts = list(dict.fromkeys(text for report in reports for text in wordings_of(*report)))
    vectors = dict(zip(texts, embed(texts), strict=True))
    rows = []
    for graph, text in reports:
        chances = _chances(graph)
        causes = np.array([vectors[label] for label in chances])
        likeliest = unit((np.array(list(chances.values()), np.float32) + LEAST_CHANCE) @ causes)
        opening = vectors[text[:OPENING_CHARACTERS]]
        rows.append(likeliest + ALL_CAUSES * unit(causes.sum(axis=0)) + OPENING * opening)
    return unit(np.array(rows, np.float32).reshape(-1, WIDTH))


def wordings_of(graph: Graph, text: str) -> list[str]:
    """What a report's meaning is drawn from."""
    return [*_chances(graph), text[:OPENING_CHARACTERS]]


def has_stated_cause(graph: Graph) -> bool:
    """Events that the user gave are single words as a rule, and mean too little on their own."""
    return bool(graph.root_causes) and any(event.role for event in graph.events)


def softmax(scores: Vectors) -> Vectors:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Vectors = odds / odds.sum(axis=-1, keepdims=True)
    return shares


def unit(vectors: Vectors) -> Vectors:
    lengths: Vectors = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / np.maximum(lengths, 1e-9)).astype(np.float32)


def embed(texts: Sequence[str]) -> Vectors:
    """Blocks, and downloads the model on first use."""
    if not texts:
        return np.zeros((0, WIDTH), np.float32)
    from butfor_shared.inference import in_parallel

    return unit(np.array(in_parallel(_load(), texts)))


def prepare() -> None:
    """Blocks until `embed` is ready, so that a failed download stops a run before it begins."""
    _load()


def remembering(database: sqlite3.Connection) -> Embed:
    """An `embed` that keeps its vectors, so that a report costs nothing the second time."""
    database.execute("CREATE TABLE IF NOT EXISTS cache_meanings (id TEXT PRIMARY KEY, vector BLOB)")

    def recall(key: str) -> bytes | None:
        row = database.execute("SELECT vector FROM cache_meanings WHERE id = ?", (key,)).fetchone()
        return row[0] if row else None

    def embed_once(texts: Sequence[str]) -> Vectors:
        keys = {text: digest(REVISION, text) for text in texts}
        known = {text: stored for text, key in keys.items() if (stored := recall(key))}
        if new := [text for text in keys if text not in known]:
            known |= {text: row.tobytes() for text, row in zip(new, embed(new), strict=True)}
            rows = [(keys[text], known[text]) for text in new]
            database.executemany("INSERT OR REPLACE INTO cache_meanings VALUES (?, ?)", rows)
            database.commit()
        return np.frombuffer(b"".join(known[text] for text in texts), np.float32).reshape(-1, WIDTH)

    return embed_once


def _chances(graph: Graph) -> dict[str, float]:
    """Each cause's label, with its chance of being the root cause. The user's choice is certain."""
    root = next(event for event in graph.events if event.id == graph.root_causes[0])
    causes = [event for event in graph.events if event.role in CAUSES]
    chances = {graph.labels[event.id]: event.probability or 0 for event in causes}
    return chances | {graph.labels[root.id]: root.probability or 1}


@cache
def _load() -> Callable[[str], Vectors]:
    from butfor_shared.inference import Checkpoint, Network, Recipe

    checkpoint = Checkpoint(MODEL, REVISION)
    tokenizer, network = checkpoint.tokenizer(), Network(checkpoint, Recipe())
    tokenizer.enable_truncation(MOST_TOKENS)
    return lambda text: network.run(tokenizer.encode(text).ids).states.mean(axis=0)
