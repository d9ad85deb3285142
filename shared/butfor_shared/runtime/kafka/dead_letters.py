"""Sets aside, lists and replays the records that could not be handled."""

import logging
import re
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from aiokafka import TopicPartition

from butfor_shared import telemetry, topics
from butfor_shared.runtime.kafka import cluster
from butfor_shared.runtime.kafka.batches import Record
from butfor_shared.runtime.kafka.bus import Bus
from butfor_shared.runtime.kafka.catalogue import family

log = logging.getLogger("butfor")

LONGEST_VALUE, LONGEST_KEY = 512 * 1024, 4096
"""Well within a broker's default limit, since a dead letter that is refused stops the service."""


class DeadLetter(NamedTuple):
    topic: str
    place: str
    reason: str
    size: int
    is_shortened: bool
    key: bytes | None
    value: bytes


def dead_letter(bus: Bus, record: Any, reason: str) -> Record:
    topic, place = bus.short(record.topic), f"{record.partition}:{record.offset}"
    reason = reason[:2000].encode(errors="replace").decode()
    log.warning("dead letter from %s at %s: %s", topic, place, reason[:500])
    telemetry.DEAD_LETTERS.labels(family(topic)).inc()
    key, value = record.key, record.value or b""
    headers = {"topic": topic, "place": place, "reason": reason}
    if len(value) > LONGEST_VALUE or len(key or b"") > LONGEST_KEY:
        headers["shortened-from"] = str(len(value))
    return Record(topics.DEAD_LETTERS, key and key[:LONGEST_KEY], value[:LONGEST_VALUE], headers)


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
            records = [record for record in batch if record.offset < end]
            letters = [*map(_describe, records)]
            if replay and letters:
                originals = [await _original(bus, d) for d in letters if d.topic in existing]
                await bus.send([record for record in originals if record])
                await consumer.commit({part: records[-1].offset + 1})
            for letter in letters:
                yield letter


async def _original(bus: Bus, letter: DeadLetter) -> Record | None:
    """A shortened letter's record is read again from its own topic."""
    if not letter.is_shortened:
        return Record(letter.topic, letter.key, letter.value)
    place = re.fullmatch(r"(\d{1,9}):(\d{1,18})", letter.place)
    if place and (found := await bus.read_from(letter.topic, int(place[1]), int(place[2]))):
        return Record(letter.topic, found[0].key, found[0].value or b"")
    log.warning("Kafka no longer holds %s at %s, so it is not sent", letter.topic, letter.place)
    return None


def _describe(record: Any) -> DeadLetter:
    headers = {name: (value or b"").decode(errors="replace") for name, value in record.headers}
    topic, place, reason = (headers.get(name, "?") for name in ("topic", "place", "reason"))
    value, whole = record.value or b"", headers.get("shortened-from", "")
    size = int(whole) if whole.isdecimal() else len(value)
    return DeadLetter(topic, place, reason, size, bool(whole), record.key, value)
