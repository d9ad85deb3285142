"""One route's consumer: it takes records as there is room, and commits what is finished."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress
from time import monotonic
from typing import Any

from aiokafka import ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import KafkaError

from butfor_shared import telemetry
from butfor_shared.runtime import Job, Route
from butfor_shared.runtime.kafka.bus import Bus
from butfor_shared.runtime.kafka.catalogue import family
from butfor_shared.runtime.kafka.handling import Handling, Partition
from butfor_shared.runtime.kafka.offsets import Offsets

log = logging.getLogger("butfor")

COMMIT_EVERY = 0.25
SEND_EVERY, MOST_UNSENT = 0.25, 2000
"""A request costs aiokafka as much as hundreds of records, so a busy route gathers its outputs."""
STUCK_AFTER = 300


class Worker(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(self, bus: Bus, route: Route, handling: Handling) -> None:
        self.subscriber: Any = None
        self._bus, self._route, self._handling = bus, route, handling
        self._partitions: dict[TopicPartition, Partition] = {}
        self._pumped, self._pumping = asyncio.Event(), asyncio.Lock()
        self._committing = asyncio.Lock()
        self._assigned = self._draining = False
        self._progressed = self._pumped_at = self._sends_at = monotonic()
        self._taken = telemetry.MESSAGES.labels(family(route.topic))

    @property
    def is_alive(self) -> bool:
        """False if the pump has stalled, or if records are waiting and none is being taken."""
        return monotonic() - min(self._progressed, self._pumped_at) < STUCK_AFTER

    async def run(self) -> None:
        async with self._handling.tasks as tasks:
            tasks.create_task(self._keep_committing())
            while True:
                await self._handling.changed.wait()
                self._handling.changed.clear()
                await self._pump(may_gather=True)

    async def take(self, records: Iterable[Any]) -> None:
        """Waits briefly for room, then pauses: a consumer that stops polling is expelled."""
        self._progressed, touched = monotonic(), set()
        for record in records:
            partition = self._partitions.get((record.topic, record.partition))
            if partition and partition.offsets.begin(record.offset):
                partition.backlog.append(record)
                touched.add(partition)
        self._handling.changed.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(0.5):
                while any(partition.backlog for partition in touched):
                    self._pumped.clear()
                    await self._pumped.wait()
        self._pause_where_full()

    async def drain(self) -> None:
        self._draining = True
        if jobs := {job for partition in self._partitions.values() for job in partition.jobs}:
            await asyncio.wait(jobs, timeout=self._bus.settings.drain_seconds)
        await self._pump()
        await self._commit()

    async def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        """Jobs run on, since most partitions come straight back."""
        self._assigned = False
        with suppress(TimeoutError):
            async with asyncio.timeout(5):
                await self._pump()
                await self._commit()

    async def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        consumer, before = self.subscriber.consumer, self._partitions
        commits = await self._fetch_commits(assigned)
        self._partitions = {}
        for place in assigned:
            committed = tuple(commits[place]) if place in commits else None
            kept = before.get(place)
            if kept and kept.committed == committed:
                self._partitions[place] = before.pop(place)
            else:
                self._partitions[place] = Partition(Offsets(*committed or ()), committed)
        for partition in before.values():
            partition.backlog.clear()
            self._handling.drop(partition)
        if isinstance(self._route, Job):
            everywhere = consumer.partitions_for_topic(self._bus.name(self._route.topic))
            self._route.on_share(len(assigned) / len(everywhere or [None]))
        telemetry.REBALANCES.labels(family(self._route.topic)).inc()
        log.info("%s: %d partitions assigned", self._route.topic, len(assigned))
        self._assigned = True

    async def _fetch_commits(self, assigned: set[TopicPartition]) -> dict[TopicPartition, Any]:
        """The consumer's own `committed` leaves out the metadata."""
        group = self._bus.group(self._route.topic)
        while assigned:
            try:
                commits = await self._bus.admin.list_consumer_group_offsets(group)
                return {place: commit for place, commit in commits.items() if commit.offset >= 0}
            except (KafkaError, TimeoutError) as error:
                log.warning("%s: no commits yet (%s)", self._route.topic, type(error).__name__)
                await asyncio.sleep(0.5)
        return {}

    async def _pump(self, *, may_gather: bool = False) -> None:
        async with self._pumping:
            for partition in self._partitions.values() if self._is_taking else ():
                backlog, waiting = partition.backlog, len(partition.backlog)
                while backlog and self._handling.start(partition, backlog[0]):
                    backlog.popleft()
                if waiting > len(backlog):
                    self._taken.inc(waiting - len(backlog))
            self._pumped.set()
            unsent, is_early = self._handling.unsent, monotonic() < self._sends_at
            if unsent and not (may_gather and is_early and unsent < MOST_UNSENT):
                self._sends_at = monotonic() + SEND_EVERY
                asyncio.get_running_loop().call_later(SEND_EVERY + 0.01, self._handling.changed.set)
                await self._handling.flush()
            self._pumped_at = monotonic()

    @property
    def _is_taking(self) -> bool:
        return self._assigned and not self._draining

    def _pause_where_full(self) -> None:
        if consumer := self._assigned and self.subscriber.consumer:
            places = consumer.assignment() & self._partitions.keys()
            full = {place for place in places if self._partitions[place].backlog}
            paused = consumer.paused()
            consumer.pause(*full - paused)
            consumer.resume(*paused - full)

    async def _keep_committing(self) -> None:
        while True:
            await asyncio.sleep(COMMIT_EVERY)
            self._handling.changed.set()
            if consumer := self._assigned and self.subscriber.consumer:
                places = consumer.assignment() & self._partitions.keys()
                consumer.resume(
                    *(p for p in consumer.paused() & places if not self._partitions[p].backlog)
                )
                if not any(self._is_neglected(consumer, place) for place in places):
                    self._progressed = monotonic()
                await self._commit()

    def _is_neglected(self, consumer: Any, place: TopicPartition) -> bool:
        partition = self._partitions[place]
        has_more = (consumer.highwater(place) or 0) > partition.offsets.next + 1
        return has_more and partition.offsets.next > 0 and not partition.backlog

    async def _commit(self) -> None:
        """A commit that fails, as in a rebalance, costs only a replay."""
        async with self._committing:
            now = {p: (part, part.offsets.to_commit()) for p, part in self._partitions.items()}
            new = {p: at for p, (part, at) in now.items() if at != (part.committed or (0, ""))}
            if not new or not self.subscriber.consumer:
                return
            try:
                await asyncio.wait_for(self.subscriber.consumer.commit(new), 30)
            except (KafkaError, TimeoutError) as error:
                log.warning("%s: a commit failed (%s)", self._route.topic, type(error).__name__)
                return
            for place, at in new.items():
                now[place][0].committed = at
