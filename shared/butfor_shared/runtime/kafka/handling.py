"""How each kind of route turns records into outputs, and when a record counts as finished."""

import asyncio
import sqlite3
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from butfor_shared.messages import Message
from butfor_shared.runtime import Job, Join, Route, Step
from butfor_shared.runtime.kafka.batches import Record
from butfor_shared.runtime.kafka.bus import Bus, encode
from butfor_shared.runtime.kafka.catalogue import Unreadable, read
from butfor_shared.runtime.kafka.offsets import Offsets

Gate = Callable[[str, Any], str | None]
"""Given a topic and a message, says where the message must wait, if it can't go on yet."""
OUR_FAULT = (OSError, MemoryError, sqlite3.Error)
"""These end the process. Any other error in a handler is put down to the message."""


@dataclass(eq=False)
class Partition:
    offsets: Offsets
    committed: tuple[int, str] | None
    backlog: deque[Any] = field(default_factory=deque)
    jobs: set[asyncio.Task[None]] = field(default_factory=set)
    open: dict[str, list[int]] = field(default_factory=dict)


class Handling(ABC):
    def __init__(self, bus: Bus) -> None:
        self.bus = bus
        self.changed = asyncio.Event()
        self.tasks = asyncio.TaskGroup()
        self._outputs: list[Record] = []
        self._finishing: list[tuple[Partition, int]] = []

    def start(self, partition: Partition, record: Any) -> bool:
        """False if the record must wait in the backlog."""
        try:
            return self._start(partition, record)
        except OUR_FAULT:
            raise
        except Exception as error:
            self._emit(partition, [record.offset], [self._blame(record, error)])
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
    def _start(self, partition: Partition, record: Any) -> bool: ...

    def _read(self, record: Any) -> Message:
        return read(self.bus.short(record.topic), record.value)

    def _emit(self, partition: Partition, offsets: list[int], outputs: list[Record]) -> None:
        self._outputs += outputs
        self._finishing += [(partition, offset) for offset in offsets]

    def _blame(self, record: Any, error: Exception) -> Record:
        kind = "" if isinstance(error, Unreadable) else f"{type(error).__name__}: "
        return self.bus.dead_letter(record, f"{kind}{error}")


class StepHandling(Handling):
    def __init__(self, bus: Bus, step: Step, gate: Gate | None) -> None:
        super().__init__(bus)
        self._step, self._gate = step, gate

    def _start(self, partition: Partition, record: Any) -> bool:
        message, topic = self._read(record), self.bus.short(record.topic)
        waits_on = self._gate(topic, message) if self._gate else None
        if waits_on == topic:
            return False
        if waits_on:
            outputs = [Record(waits_on, record.key, record.value)]
        else:
            outputs = [*map(encode, self._step.handle(message))]
        self._emit(partition, [record.offset], outputs)
        return True


class JoinHandling(Handling):
    """An item's records finish together when it closes, so a crash replays open items whole."""

    def __init__(self, bus: Bus, join: Join) -> None:
        super().__init__(bus)
        self._joiner = join.joiner

    def drop(self, partition: Partition) -> None:
        for key in partition.open:
            self._joiner.forget(key)

    def _start(self, partition: Partition, record: Any) -> bool:
        message = self._read(record)
        try:
            outputs = [*map(encode, self._joiner.handle(message))]
        except (ValueError, LookupError) as error:
            outputs = [self._blame(record, error)]
        partition.open.setdefault(message.key, []).append(record.offset)
        is_open = self._joiner.is_open(message.key)
        self._emit(partition, [] if is_open else partition.open.pop(message.key), outputs)
        return True


class JobHandling(Handling):
    def __init__(self, bus: Bus, job: Job) -> None:
        super().__init__(bus)
        self._job, self._running = job, 0

    def _start(self, partition: Partition, record: Any) -> bool:
        if self._running >= self._job.at_once:
            return False
        task = self.tasks.create_task(self._work(partition, record, self._read(record)))
        self._running += 1
        partition.jobs.add(task)
        task.add_done_callback(lambda _: self._ended(partition, task))
        return True

    async def _work(self, partition: Partition, record: Any, message: Message) -> None:
        outputs = None
        while True:
            try:
                outputs = outputs or iter(await self._job.handle(message))
                records = [*map(encode, islice(outputs, 200))]
            except OUR_FAULT:
                raise
            except Exception as error:
                records = [self._blame(record, error)]
            if len(records) < 200:
                self._emit(partition, [record.offset], records)
                return
            await self.bus.send(records)

    def _ended(self, partition: Partition, task: asyncio.Task[None]) -> None:
        self._running -= 1
        partition.jobs.discard(task)
        self.changed.set()


def handling_for(route: Route, bus: Bus, gate: Gate | None) -> Handling:
    if isinstance(route, Step):
        return StepHandling(bus, route, gate)
    return JobHandling(bus, route) if isinstance(route, Job) else JoinHandling(bus, route)
