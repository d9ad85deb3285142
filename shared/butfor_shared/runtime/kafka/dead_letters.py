"""Lists and replays the records that could not be handled."""

from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from aiokafka import TopicPartition

from butfor_shared import topics
from butfor_shared.runtime.kafka import cluster
from butfor_shared.runtime.kafka.batches import Record
from butfor_shared.runtime.kafka.bus import Bus


class DeadLetter(NamedTuple):
    number: int
    topic: str
    place: str
    reason: str
    size: int


async def pending(bus: Bus, *, replay: bool = False) -> AsyncIterator[DeadLetter]:
    """Those not yet replayed. With `replay`, each goes back to its topic, once."""
    existing = await cluster.partitions(bus)
    if topics.DEAD_LETTERS not in existing:
        return
    part = TopicPartition(bus.name(topics.DEAD_LETTERS), 0)
    async with bus.consumer(bus.group(topics.DEAD_LETTERS)) as consumer:
        consumer.assign([part])
        end = (await consumer.end_offsets([part]))[part]
        while await consumer.position(part) < end:
            batch = (await consumer.getmany(timeout_ms=500)).get(part, [])
            found = [(record, _describe(record)) for record in batch if record.offset < end]
            if replay and found:
                back = [Record(d.topic, r.key, r.value) for r, d in found if d.topic in existing]
                await bus.send(back)
                await consumer.commit({part: found[-1][0].offset + 1})
            for _, letter in found:
                yield letter


def _describe(record: Any) -> DeadLetter:
    headers = {name: (value or b"").decode(errors="replace") for name, value in record.headers}
    topic, place, reason = (headers.get(name, "?") for name in ("topic", "place", "reason"))
    return DeadLetter(record.offset, topic, place, reason, len(record.value or b""))
