"""One route's consumer: it takes records as there is room, and commits what is finished."""

import asyncio
import logging
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from time import monotonic
from typing import Any

from aiokafka import ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import KafkaError

from butfor_shared import telemetry
from butfor_shared.runtime import Job, Route
from butfor_shared.runtime.kafka import cluster
from butfor_shared.runtime.kafka.backlog import Backlog
from butfor_shared.runtime.kafka.bus import Bus
from butfor_shared.runtime.kafka.catalogue import family
from butfor_shared.runtime.kafka.handling import Handling, JoinHandling, Partition
from butfor_shared.runtime.kafka.offsets import Offsets

log = logging.getLogger("butfor")

COMMIT_EVERY_SECONDS = 0.25
SEND_EVERY_SECONDS, MOST_UNSENT = 0.25, 2000
"""A request costs aiokafka as much as hundreds of records, so a busy route gathers its outputs."""
STUCK_AFTER_SECONDS = 300
REVIEW_EVERY_SECONDS = 5.0
WAIT_FOR_ROOM_SECONDS, HAND_OVER_SECONDS, COMMIT_DEADLINE_SECONDS = 0.5, 5, 30


class Worker(ConsumerRebalanceListener):  # type: ignore[misc]
    """A record passes through four states, each ended by one method.

    1. Fetched. `take` puts it in its partition's backlog.
    2. Waiting. `_pump` starts it when the handling has room.
    3. Started. `_pump` sends its outputs, and it is finished once they are acknowledged.
    4. Finished. `_commit` tells Kafka so.

    The pump runs whenever `handling.changed` is set. It starts nothing during a rebalance, or
    once the worker is draining.
    """

    def __init__(self, bus: Bus, route: Route, handling: Handling) -> None:
        self.subscriber: Any = None
        self._bus, self._route, self._handling = bus, route, handling
        self._partitions: dict[TopicPartition, Partition] = {}
        self._turns: deque[Partition] = deque()
        self._assigned = self._draining = False
        # A rebalance and a drain pump and commit too, beside the loops that do it all the time.
        self._pumping, self._committing = asyncio.Lock(), asyncio.Lock()
        self._assigning = asyncio.Lock()
        self._pumped = asyncio.Event()
        """Tells `take` to look again whether the backlogs have room."""
        self._kept_up_at = self._pumped_at = monotonic()
        self._sends_at = monotonic()
        """Until then, outputs are gathered."""
        self._taken = telemetry.MESSAGES.labels(family(route.topic))

    @property
    def is_alive(self) -> bool:
        """False if the pump has stalled, or if records are waiting and none is being taken."""
        return monotonic() - min(self._kept_up_at, self._pumped_at) < STUCK_AFTER_SECONDS

    @property
    def is_able(self) -> bool:
        return not self._handling.held_up

    async def run(self) -> None:
        async with self._handling.tasks as tasks:
            tasks.create_task(self._keep_committing())
            if isinstance(self._handling, JoinHandling):
                tasks.create_task(self._keep_reviewing(self._handling))
            while True:
                await self._handling.changed.wait()
                self._handling.changed.clear()
                await self._pump(may_gather=True)

    async def take(self, records: Iterable[Any]) -> None:
        """Waits briefly for room, then pauses: a consumer that stops polling is expelled."""
        self._kept_up_at = monotonic()
        touched = set()
        # aiokafka fetches from new partitions while we are still asking for their commits.
        async with self._assigning:
            for record in records:
                partition = self._partitions.get((record.topic, record.partition))
                if partition and partition.offsets.begin(record.offset):
                    partition.backlog.append(record)
                    touched.add(partition)
        self._handling.changed.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(WAIT_FOR_ROOM_SECONDS):
                while any(partition.backlog.is_full for partition in touched):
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
            async with asyncio.timeout(HAND_OVER_SECONDS):
                await self._pump()
                await self._commit()

    async def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        async with self._assigning:
            self._take_over(assigned, await self._fetch_commits(assigned))

    def _take_over(self, assigned: set[TopicPartition], commits: dict[TopicPartition, Any]) -> None:
        before, self._partitions = self._partitions, {}
        for place in assigned:
            committed = tuple(commits[place]) if place in commits else None
            kept = before.get(place)
            if kept and kept.committed == committed:
                self._partitions[place] = before.pop(place)
            else:
                backlog = Backlog(by_key=isinstance(self._route, Job))
                self._partitions[place] = Partition(Offsets(*committed or ()), committed, backlog)
        self._turns = deque(self._partitions.values())
        for partition in before.values():
            self._handling.drop(partition)
        if isinstance(self._route, Job):
            self._route.on_share(len(assigned) / self._partition_count())
        telemetry.REBALANCES.labels(family(self._route.topic)).inc()
        log.info("%s: %d partitions assigned", self._route.topic, len(assigned))
        self._assigned = True

    async def _fetch_commits(self, assigned: set[TopicPartition]) -> dict[TopicPartition, Any]:
        """The consumer's own `committed` leaves out the metadata."""
        while assigned:
            try:
                commits = await cluster.commits(self._bus, self._route.topic, list(assigned))
                return {place: commit for place, commit in commits.items() if commit.offset >= 0}
            except (KafkaError, TimeoutError) as error:
                log.warning("%s: no commits yet (%s)", self._route.topic, type(error).__name__)
                await asyncio.sleep(0.5)
        return {}

    async def _pump(self, *, may_gather: bool = False) -> None:
        async with self._pumping:
            if self._is_taking:
                self._start_what_fits()
            self._pumped.set()
            handled = {p: p.offsets.next for p in self._partitions.values() if not p.backlog}
            unsent, is_early = self._handling.unsent, monotonic() < self._sends_at
            is_gathering = may_gather and is_early and 0 < unsent < MOST_UNSENT
            if unsent and not is_gathering:
                await self._send()
            if isinstance(self._handling, JoinHandling) and not is_gathering:
                for partition, offset in handled.items():
                    partition.offsets.joined = offset
            self._pumped_at = monotonic()

    async def _send(self) -> None:
        """Also wakes the pump when the next sending is due, for what has gathered by then."""
        self._sends_at = monotonic() + SEND_EVERY_SECONDS
        just_after = SEND_EVERY_SECONDS + 0.01
        asyncio.get_running_loop().call_later(just_after, self._handling.changed.set)
        await self._handling.flush()

    def _start_what_fits(self) -> None:
        """Partitions take turns, so that a busy one holds up no other."""
        started = passed_over = 0
        while passed_over < len(self._turns) and self._handling.has_room:
            partition = self._turns[0]
            if partition.backlog and self._handling.start(partition, partition.backlog.first):
                started, passed_over = started + 1, 0
                if partition.backlog.drop_first():
                    self._turns.rotate(-1)
            else:
                passed_over += 1
                self._turns.rotate(-1)
        self._taken.inc(started)

    def _partition_count(self) -> int:
        topic = self._bus.name(self._route.topic)
        return len(self.subscriber.consumer.partitions_for_topic(topic) or [None])

    async def _keep_reviewing(self, join: JoinHandling) -> None:
        """New partitions take some seconds to be assigned, so their number must have settled."""
        before = None
        while True:
            await asyncio.sleep(REVIEW_EVERY_SECONDS)
            count = self._partition_count() if self._is_taking else None
            if count and count == before:
                assigned = {place.partition: part for place, part in self._partitions.items()}
                join.close_hopeless(assigned, count)
            before = count

    @property
    def _is_taking(self) -> bool:
        return self._assigned and not self._draining

    def _pause_where_full(self) -> None:
        if consumer := self._assigned and self.subscriber.consumer:
            places = consumer.assignment() & self._partitions.keys()
            full = {place for place in places if self._partitions[place].backlog.is_full}
            paused = consumer.paused()
            consumer.pause(*full - paused)
            consumer.resume(*paused - full)

    async def _keep_committing(self) -> None:
        while True:
            await asyncio.sleep(COMMIT_EVERY_SECONDS)
            self._handling.changed.set()
            if consumer := self._assigned and self.subscriber.consumer:
                places = consumer.assignment() & self._partitions.keys()
                paused = consumer.paused() & places
                consumer.resume(*(p for p in paused if not self._partitions[p].backlog.is_full))
                if not any(self._is_neglected(consumer, place) for place in places):
                    self._kept_up_at = monotonic()
                await self._commit()

    def _is_neglected(self, consumer: Any, place: TopicPartition) -> bool:
        """Whether the broker has records that aren't being fetched, though there is room."""
        partition = self._partitions[place]
        has_more = (consumer.highwater(place) or 0) > partition.offsets.next + 1
        return has_more and partition.offsets.next > 0 and not partition.backlog

    async def _commit(self) -> None:
        """A commit that fails, as in a rebalance, costs only a replay."""
        async with self._committing:
            partitions = dict(self._partitions)  # A rebalance may replace them during the commit.
            commits = {}
            for place, partition in partitions.items():
                commit = partition.offsets.to_commit()
                if commit != (partition.committed or (0, "")):
                    commits[place] = commit
            if not commits or not self.subscriber.consumer:
                return
            try:
                committing = self.subscriber.consumer.commit(commits)
                await asyncio.wait_for(committing, COMMIT_DEADLINE_SECONDS)
            except (KafkaError, TimeoutError) as error:
                log.warning("%s: a commit failed (%s)", self._route.topic, type(error).__name__)
                return
            for place, commit in commits.items():
                partitions[place].committed = commit
