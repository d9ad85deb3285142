"""Copies the results of published documents from Kafka into a run folder."""

from collections.abc import Iterable
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from butfor.run.documents import Entry, Recipe
from butfor.run.folder import RunFolder
from butfor.run.manifest import Manifest
from butfor_shared import topics
from butfor_shared.errors import BadInput
from butfor_shared.messages import Document, Expected, Graph, Message, Reply, Verdict
from butfor_shared.messages.documents import Published
from butfor_shared.messages.findings import GraphOpened
from butfor_shared.runtime import Step
from butfor_shared.runtime.kafka import cluster
from butfor_shared.runtime.kafka.bus import Bus
from butfor_shared.runtime.kafka.catalogue import ARMS
from butfor_shared.runtime.kafka.follower import Follower

Positions = dict[tuple[str, str | None, str | None], int]
"""Where each document stands in the folder, by its sweep, id and version."""


class Arrival(NamedTuple):
    opened: GraphOpened
    at: float

    @property
    def order(self) -> tuple[Published, float]:
        """A quick edit may be read before the version that it replaces."""
        return self.opened.published or (0, 0), self.at


async def copy_stream(bus: Bus, out: Path, sweeps: str) -> None:
    """Takes the latest version of each document, of the sweeps whose ids start with `sweeps`.

    The folder keeps what Kafka no longer holds.
    """
    documents = await _latest_documents(bus, sweeps)
    if not documents:
        raise BadInput(f"Kafka holds no documents of a sweep that starts with {sweeps!r}")
    sweep = documents[-1].opened.sweep
    manifest = Manifest(
        version=metadata.version("butfor"), command="identify", sweep=sweep, settings={}
    )
    with RunFolder.create(out, manifest) as folder:
        folder.begin(manifest.model_copy(update={"settings": folder.manifest.settings}))
        copier = Copier(folder, _enter(folder, documents))
        async with Follower.open(bus, copier.routes()) as follower:
            follower.only = sweeps.encode()
            await follower.catch_up()


async def _latest_documents(bus: Bus, sweeps: str) -> list[Arrival]:
    latest: dict[str, Arrival] = {}

    def note(opened: Message, at: float) -> None:
        if isinstance(opened, GraphOpened) and opened.sweep.id.startswith(sweeps):
            earlier, arrival = latest.get(opened.document.id), Arrival(opened, at)
            if earlier is None or earlier.order <= arrival.order:
                latest[opened.document.id] = arrival

    if topics.FINDINGS in await cluster.partitions(bus):
        async with Follower.open(bus, [Step(topics.FINDINGS, lambda message: [])]) as follower:
            follower.only, follower.on_handled = b'"graph-opened"', note
            await follower.catch_up()
    return sorted(latest.values(), key=lambda each: (each.at, each.opened.document.id))


def _enter(folder: RunFolder, documents: Iterable[Arrival]) -> Positions:
    """A stream's documents have no positions of their own, so each version gets the next one."""
    held = {(e.sweep, e.id, e.content): e.position for e in folder.documents.entries()}
    free = max((position + 1 for _, _, position in folder.documents.versions()), default=0)
    recipe, positions = Recipe(folder.manifest.choices, models="a stream's"), Positions()
    for opened, at in documents:
        sweep, name, version = key = opened.sweep.id, opened.document.id, opened.version
        position = positions[key] = held.get(key, free)
        free = max(free, position + 1)
        folder.documents.erase(sweep, position)
        folder.documents.keep(sweep, [Document(**dict(opened.document)).to_json()], position)
        time = datetime.fromtimestamp(at, UTC).isoformat()
        folder.documents.enter([Entry(name, None, version, sweep, position, time, recipe)])
    return positions


class Copier:
    def __init__(self, folder: RunFolder, positions: Positions) -> None:
        self._folder, self._positions = folder, positions
        self._sweeps = {sweep for sweep, _, _ in positions}

    def routes(self) -> list[Step]:
        results = (topics.PROGRESS, topics.VERDICTS, topics.GRAPHS)
        return [Step(topic, self._keep) for topic in (*results, *map(topics.replies, ARMS))]

    def _keep(self, message: Message) -> list[Message]:
        if isinstance(message, Reply) and message.ask.sweep in self._sweeps:
            keep_calls(self._folder, message)
        elif isinstance(message, Expected | Verdict | Graph):
            name = message.id if isinstance(message, Graph) else message.document
            position = self._positions.get((message.sweep, name, message.version))
            if position is not None:
                place = (
                    (position, message.position[1]) if isinstance(message, Verdict) else position
                )
                self._folder.ledger.record(message.model_copy(update={"position": place}))
        return []


def keep_calls(folder: RunFolder, reply: Reply) -> None:
    for call in (*reply.calls, *reply.spare):
        folder.store.add(reply.id, reply, call)
