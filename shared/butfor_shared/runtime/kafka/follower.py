"""Reads whole topics outside any group, for those who must see every record."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any, Self

from aiokafka import TopicPartition
from aiokafka.errors import KafkaTimeoutError

from butfor_shared.database import Database
from butfor_shared.messages import Message
from butfor_shared.runtime import Route, Step
from butfor_shared.runtime.kafka import cluster
from butfor_shared.runtime.kafka.bus import Bus
from butfor_shared.runtime.kafka.catalogue import Unreadable
from butfor_shared.runtime.kafka.dead_letters import dead_letter
from butfor_shared.runtime.kafka.texts import NotFetchedYet

TRIES_FOR_NEW_TOPICS = 6
"""Each lasts as long as a request may."""


class Bookmarks:
    """How far a reader has got, kept with what it stored so that the two always agree."""

    def __init__(self, database: Database, reader: str) -> None:
        self._database, self._reader = database, reader
        database.execute(
            "CREATE TABLE IF NOT EXISTS bookmarks"
            " (reader TEXT, place TEXT, next INTEGER, PRIMARY KEY (reader, place))"
        )

    def load(self) -> dict[str, int]:
        query = "SELECT place, next FROM bookmarks WHERE reader = ?"
        return dict(self._database.execute(query, [self._reader]))

    def save(self, offsets: Mapping[str, int]) -> None:
        # First, since it raises if a commit has failed: no bookmark may pass the rows it lost.
        self._database.commit_soon()
        rows = [(self._reader, place, offset) for place, offset in offsets.items()]
        self._database.executemany("REPLACE INTO bookmarks VALUES (?, ?, ?)", rows)


class Follower:
    def __init__(self, bus: Bus, consumer: Any, steps: dict[str, Step]) -> None:
        self._bus, self._consumer, self._steps = bus, consumer, steps
        self.bookmarks: Bookmarks | None = None
        self.only = b""
        """Records without these bytes are passed over unread."""
        self.sends_dead_letters = False
        self.on_handled: Callable[[Any, float], None] = lambda message, written_at: None

    @classmethod
    @asynccontextmanager
    async def open(cls, bus: Bus, routes: Iterable[Route]) -> AsyncIterator[Self]:
        steps = {route.topic: route for route in routes if isinstance(route, Step)}
        parts = await cluster.partitions(bus)
        async with bus.consumer() as consumer:
            consumer.assign([part for topic in steps for part in parts[topic]])
            await _wait_until_served(consumer)
            yield cls(bus, consumer, steps)

    async def ends(self) -> dict[str, int]:
        ends = await self._consumer.end_offsets(list(self._consumer.assignment()))
        return {_place(part): offset for part, offset in ends.items()}

    async def seek(self, offsets: Mapping[str, int]) -> bool:
        """False if some of what follows has been deleted."""
        parts = list(self._consumer.assignment())
        starts, ends = await self._consumer.beginning_offsets(parts), await self.ends()
        is_whole = True
        for part in parts:
            wanted = offsets.get(_place(part), 0)
            is_there = starts[part] <= wanted <= ends[_place(part)]
            self._consumer.seek(part, wanted if is_there else starts[part])
            is_whole &= is_there
        return is_whole

    async def catch_up(self) -> None:
        await self._add_new_partitions()
        ends = await self._consumer.end_offsets(list(self._consumer.assignment()))
        for part, end in ends.items():
            while await self._consumer.position(part) < end:
                await self.poll()

    async def run(self) -> None:
        while True:
            await self.poll()

    async def poll(self) -> None:
        await self._add_new_partitions()
        batches = await self._consumer.getmany(timeout_ms=200, max_records=2000)
        dead = []
        for part, records in batches.items():
            topic = self._bus.short(part.topic)
            for record in (r for r in records if self.only in (r.value or b"")):
                try:
                    message = await self._read(topic, record.value)
                    self._steps[topic].handle(message)
                    self.on_handled(message, record.timestamp / 1000)
                except (Unreadable, OverflowError) as error:
                    if self.sends_dead_letters:
                        dead.append(dead_letter(self._bus, record, str(error)))
        await self._bus.send(dead)
        if self.bookmarks and batches:
            nexts = {_place(part): records[-1].offset + 1 for part, records in batches.items()}
            self.bookmarks.save(nexts)
        await asyncio.sleep(0)

    async def _read(self, topic: str, value: bytes | None) -> Message:
        while True:
            try:
                return self._bus.texts.read(topic, value)
            except NotFetchedYet as missing:
                await self._bus.texts.fetch(missing.place)

    async def _add_new_partitions(self) -> None:
        consumer, assigned = self._consumer, self._consumer.assignment()
        existing = {
            TopicPartition(topic, number)
            for topic in map(self._bus.name, self._steps)
            for number in consumer.partitions_for_topic(topic) or ()
        }
        if existing - assigned:
            positions = {part: await consumer.position(part) for part in assigned}
            consumer.assign(existing | assigned)
            for part, position in positions.items():
                consumer.seek(part, position)


async def _wait_until_served(consumer: Any) -> None:
    """A broker lists new partitions before it has made their logs, which can take a busy one long.

    If they still don't answer, it is for the first real request to fail.
    """
    for _ in range(TRIES_FOR_NEW_TOPICS):
        with suppress(KafkaTimeoutError):
            await consumer.end_offsets(list(consumer.assignment()))
            return


def _place(part: Any) -> str:
    return f"{part.topic}:{part.partition}"
