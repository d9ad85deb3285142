"""The Kafka transport: the same routes, run through FastStream, at least once."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from faststream import AckPolicy
from faststream.message import StreamMessage

from butfor_shared.runtime import Route
from butfor_shared.runtime.kafka.bus import Bus
from butfor_shared.runtime.kafka.catalogue import LARGEST_MESSAGE
from butfor_shared.runtime.kafka.handling import Gate, Reader, handling_for
from butfor_shared.runtime.kafka.worker import Worker


class KafkaTransport:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._workers: list[Worker] = []

    @property
    def is_alive(self) -> bool:
        return all(worker.is_alive for worker in self._workers)

    @property
    def is_able(self) -> bool:
        """False while work waits for something that this replica lacks."""
        return all(worker.is_able for worker in self._workers)

    def add(self, route: Route, gate: Gate | None = None, reader: Reader | None = None) -> None:
        """Each route has its own consumer group, so that none is held up by another's rebalance.

        A topic that ends in * stands for all that start like it.
        """
        bus = self._bus
        worker = Worker(bus, route, handling_for(route, bus, gate, reader))
        name, session = bus.name(route.topic), int(bus.settings.kafka_session_seconds * 1000)
        names: Any = () if name.endswith("*") else (name,)
        subscriber = bus.broker.subscriber(
            *names,
            pattern=None if names else f"^{re.escape(name[:-1])}.*",
            group_id=bus.group(route.topic),
            batch=True,
            ack_policy=AckPolicy.MANUAL,
            auto_offset_reset="earliest",
            max_records=1000,
            batch_timeout_ms=100,
            max_partition_fetch_bytes=256 * 1024,
            fetch_max_bytes=LARGEST_MESSAGE,
            session_timeout_ms=session,
            heartbeat_interval_ms=min(1000, session // 4),
            partition_assignment_strategy=(RoundRobinPartitionAssignor,),
            listener=worker,
            no_reply=True,
            parser=_wrap,
            decoder=_unwrap,
        )
        subscriber(worker.take)
        worker.subscriber = subscriber
        self._workers.append(worker)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Leaving drains: work that has started is finished and committed. An error ends it."""
        async with asyncio.TaskGroup() as tasks:
            pumps = [tasks.create_task(worker.run()) for worker in self._workers]
            await self._bus.broker.start()
            yield
            await asyncio.gather(*(worker.drain() for worker in self._workers))
            for pump in pumps:
                pump.cancel()


async def _wrap(records: Any) -> Any:
    """FastStream's own parser drops a whole batch if one record's header isn't UTF-8."""
    return StreamMessage(records, b"")


async def _unwrap(message: Any) -> Any:
    return message.raw_message
