"""How each kind of route turns records into outputs, and when a record counts as finished."""

import asyncio
import logging
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from time import time
from typing import Any

from aiokafka.errors import KafkaError

from butfor_shared.errors import BadInput
from butfor_shared.messages import Message
from butfor_shared.runtime import Job, Join, Route, Step
from butfor_shared.runtime.kafka.backlog import Backlog
from butfor_shared.runtime.kafka.batches import Record, partition_of
from butfor_shared.runtime.kafka.bus import Bus, encode
from butfor_shared.runtime.kafka.catalogue import Unreadable
from butfor_shared.runtime.kafka.dead_letters import dead_letter
from butfor_shared.runtime.kafka.endings import failure_of
from butfor_shared.runtime.kafka.offsets import Offsets
from butfor_shared.runtime.kafka.texts import NotFetchedYet, Place

log = logging.getLogger("butfor")

Gate = Callable[[str, Any], str | None]
"""Given a topic and a message, says where the message must wait, if it can't go on yet."""
Reader = Callable[[bytes | None, bytes, tuple[int, int]], Message]
"""Reads a record that another system may have written. Raises Unreadable.

It is given the key, the value, and the record's timestamp and offset.
"""
OUR_FAULT = (OSError, MemoryError, sqlite3.Error, KafkaError, BadInput)
"""These end the process. Any other error in a handler is put down to the message.

A handler raises BadInput when this replica lacks something, such as a model's files.
"""
TRY_AGAIN_AFTER_SECONDS = 15.0
SEND_AT_ONCE = 200


@dataclass(slots=True)
class OpenKey:
    opening: Message
    opened_at: float
    offsets: list[int] = field(default_factory=list)


@dataclass(eq=False)
class Partition:
    """All that a replica holds of one partition."""

    offsets: Offsets
    committed: tuple[int, str] | None
    backlog: Backlog
    jobs: set[asyncio.Task[None]] = field(default_factory=set)
    open: dict[str, OpenKey] = field(default_factory=dict)


class Handling(ABC):
    def __init__(self, bus: Bus, reader: Reader | None = None) -> None:
        self.bus, self._reader = bus, reader
        self.changed = asyncio.Event()
        self.tasks = asyncio.TaskGroup()
        self._outputs: list[Record] = []
        self._finishing: list[tuple[Partition, int]] = []
        self._fetching: set[Place] = set()
        self.held_up: set[object] = set()
        """The jobs that wait for something that this replica lacks."""

    def start(self, partition: Partition, record: Any) -> bool:
        """False if the record must wait in the backlog."""
        message = None
        try:
            message = self._read(record)
            return self._start(partition, record, message)
        except NotFetchedYet as missing:
            if missing.place not in self._fetching:
                self._fetching.add(missing.place)
                self.tasks.create_task(self._fetch(missing.place))
            return False
        except OUR_FAULT:
            raise
        except Exception as error:
            self._emit(partition, [record.offset], self._fail(record, message, error))
            return True

    @property
    def has_room(self) -> bool:
        return True

    @property
    def unsent(self) -> int:
        return len(self._outputs) + len(self._finishing)

    async def flush(self) -> None:
        """A record is finished only when its outputs are acknowledged."""
        outputs, finishing = self._outputs, self._finishing
        self._outputs, self._finishing = [], []
        await self.bus.send(outputs)
        for partition, offset in finishing:
            partition.offsets.finish(offset)

    def drop(self, partition: Partition) -> None:
        for job in partition.jobs:
            job.cancel()

    @abstractmethod
    def _start(self, partition: Partition, record: Any, message: Message) -> bool: ...

    def _read(self, record: Any) -> Message:
        if self._reader:
            return self._reader(record.key, record.value or b"", (record.timestamp, record.offset))
        return self.bus.texts.read(self.bus.short(record.topic), record.value)

    async def _fetch(self, place: Place) -> None:
        await self.bus.texts.fetch(place)
        self._fetching.discard(place)
        self.changed.set()

    def _emit(self, partition: Partition, offsets: list[int], outputs: list[Record]) -> None:
        self._outputs += outputs
        self._finishing += [(partition, offset) for offset in offsets]

    def _fail(self, record: Any, message: Message | None, error: Exception) -> list[Record]:
        """A dead letter, and the end of the message's work if enough of it can be read."""
        reason = f"{type(error).__name__}: {error}"
        if isinstance(error, Unreadable):
            reason, message = str(error), message or error.message
        outputs = [dead_letter(self.bus, record, reason)]
        if message:
            # What was wrong with the message may be wrong with its ending too.
            with suppress(ValueError, LookupError):
                outputs += [*map(encode, self._failure_of(message, reason[:500]))]
        return outputs

    def _failure_of(self, message: Message, reason: str) -> Iterable[Message]:
        return failure_of(message, reason)


class StepHandling(Handling):
    def __init__(self, bus: Bus, step: Step, gate: Gate | None) -> None:
        super().__init__(bus)
        self._step, self._gate = step, gate

    def _start(self, partition: Partition, record: Any, message: Message) -> bool:
        topic = self.bus.short(record.topic)
        waits_on = self._gate(topic, message) if self._gate else None
        if waits_on == topic:
            return False
        if waits_on:
            outputs = [encode(message)._replace(topic=waits_on)]
        else:
            outputs = [*map(encode, self._step.handle(message))]
        self._emit(partition, [record.offset], outputs)
        return True


class JoinHandling(Handling):
    """A key's records finish together when it closes, so a crash replays open keys whole."""

    def __init__(self, bus: Bus, join: Join) -> None:
        super().__init__(bus)
        self._joiner = join.joiner

    def drop(self, partition: Partition) -> None:
        for key in partition.open:
            self._joiner.forget(key)

    def close_hopeless(self, assigned: Mapping[int, Partition], count: int) -> None:
        """Gives up the keys whose other records have expired, or now go to another replica."""
        oldest = time() - 3600 * self.bus.settings.kafka_retention_hours
        for partition in assigned.values():
            for key, entry in list(partition.open.items()):
                if not self._joiner.is_open(key):
                    self._close(partition, key, [])
                elif entry.opened_at < oldest:
                    self._give_up(partition, key, "it was not done within kafka_retention_hours")
                elif count > len(assigned) and partition_of(key.encode(), count) not in assigned:
                    self._give_up(partition, key, "partitions were added while it was in progress")

    def _start(self, partition: Partition, record: Any, message: Message) -> bool:
        key = message.key
        if key not in partition.open:
            partition.open[key] = OpenKey(message, record.timestamp / 1000)
        partition.open[key].offsets.append(record.offset)
        try:
            outputs = [*map(encode, self._joiner.handle(message))]
        except OUR_FAULT:
            raise
        except Exception as error:
            self._joiner.forget(key)
            outputs = self._fail(record, partition.open[key].opening, error)
        if self._joiner.is_open(key):
            self._emit(partition, [], outputs)
        else:
            self._close(partition, key, outputs)
        return True

    def _give_up(self, partition: Partition, key: str, reason: str) -> None:
        try:
            outputs = [*map(encode, self._joiner.give_up(key, reason))]
        except OUR_FAULT:
            raise
        except Exception:
            outputs = [*map(encode, failure_of(partition.open[key].opening, reason))]
        self._close(partition, key, outputs)

    def _close(self, partition: Partition, key: str, outputs: list[Record]) -> None:
        self._emit(partition, partition.open.pop(key).offsets, outputs)


class JobHandling(Handling):
    def __init__(self, bus: Bus, job: Job, reader: Reader | None) -> None:
        super().__init__(bus, reader)
        self._job, self._running = job, 0

    @property
    def has_room(self) -> bool:
        return self._running < self._job.at_once

    def _start(self, partition: Partition, record: Any, message: Message) -> bool:
        task = self.tasks.create_task(self._work(partition, record, message))
        self._running += 1
        partition.jobs.add(task)
        task.add_done_callback(lambda _: self._ended(partition, task))
        return True

    async def _work(self, partition: Partition, record: Any, message: Message) -> None:
        """A long document's outputs are sent as they are made, and the last go with the others."""
        records: list[Record] = []
        try:
            for output in await self._handle_when_able(message):
                records.append(encode(output))
                if len(records) == SEND_AT_ONCE:
                    await self.bus.send(records)
                    records = []
        except OUR_FAULT:
            raise
        except Exception as error:
            records = self._fail(record, message, error)
        self._emit(partition, [record.offset], records)

    async def _handle_when_able(self, message: Message) -> Iterable[Message]:
        """A job keeps no state, so it can be tried again while other records go on."""
        task = asyncio.current_task()
        try:
            while True:
                try:
                    return await self._job.handle(message)
                except BadInput as error:
                    is_alone = self.held_up <= {task}
                    if is_alone:
                        log.error("this replica is not ready: %s", error)
                self.held_up.add(task)
                await asyncio.sleep(TRY_AGAIN_AFTER_SECONDS)
        finally:
            self.held_up.discard(task)

    def _failure_of(self, message: Message, reason: str) -> Iterable[Message]:
        return (self._job.on_failure or failure_of)(message, reason)

    def _ended(self, partition: Partition, task: asyncio.Task[None]) -> None:
        self._running -= 1
        partition.jobs.discard(task)
        self.changed.set()


def handling_for(route: Route, bus: Bus, gate: Gate | None, reader: Reader | None) -> Handling:
    if isinstance(route, Step):
        return StepHandling(bus, route, gate)
    if isinstance(route, Job):
        return JobHandling(bus, route, reader)
    return JoinHandling(bus, route)
