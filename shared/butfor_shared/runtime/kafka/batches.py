"""Hands records to aiokafka a partition at a time."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from aiokafka.errors import UnknownTopicOrPartitionError
from aiokafka.partitioner import murmur2


class Record(NamedTuple):
    """Something to publish."""

    topic: str
    key: bytes | None
    value: bytes
    headers: dict[str, str] | None = None
    goes_first: bool = False
    long_text: str | None = None
    """What `value` lacks. It is stored apart, before the record is sent."""
    partition: int | None = None
    """By default, its key decides."""


async def send_in_batches(
    producer: Any, records: Iterable[Record], full_name: Callable[[str], str]
) -> list[Awaitable[object]]:
    """Gives the acknowledgements to wait for. Records with one key keep their order."""
    counts: dict[str, int] = {}
    places: dict[tuple[str, int], list[Record]] = defaultdict(list)
    for record in records:
        if record.topic not in counts:
            counts[record.topic] = len(await partitions_in(producer, full_name(record.topic)))
        partition = record.partition
        if partition is None:
            partition = partition_of(record.key, counts[record.topic])
        places[record.topic, partition].append(record)
    return [
        await producer.send_batch(batch, full_name(topic), partition=partition)
        for (topic, partition), waiting in places.items()
        for batch in _fill(producer.create_batch, waiting)
    ]


async def partitions_in(producer: Any, topic: str) -> set[int]:
    """Waits out an outage, which aiokafka reports as an unknown topic if the topic is new to it."""
    while True:
        try:
            return set(await producer.partitions_for(topic))
        except UnknownTopicOrPartitionError:
            has_answered = await producer.client.force_metadata_update()
            if has_answered and producer.client.cluster.partitions_for_topic(topic) is None:
                raise


def partition_of(key: bytes | None, count: int) -> int:
    return _hash(key or b"") % count


def _fill(new_batch: Callable[[], Any], records: list[Record]) -> list[Any]:
    """An empty batch takes a record of any size."""
    batches = [new_batch()]
    for record in records:
        key, value = record.key, record.value
        headers = [(name, text.encode()) for name, text in (record.headers or {}).items()]
        while batches[-1].append(key=key, value=value, timestamp=None, headers=headers) is None:
            batches.append(new_batch())
    return batches


@lru_cache(maxsize=4096)
def _hash(key: bytes) -> int:
    """As in Kafka's default partitioner, so that other clients' records join ours."""
    return int(murmur2(key)) & 0x7FFFFFFF
