"""Creates topics, and asks the cluster how things stand."""

import asyncio
from collections.abc import Iterable
from typing import Any

from aiokafka import TopicPartition
from aiokafka.admin import NewTopic
from aiokafka.errors import GroupLoadInProgressError, TopicAlreadyExistsError, for_code

from butfor_shared import topics
from butfor_shared.errors import BadInput
from butfor_shared.runtime.kafka.bus import Bus
from butfor_shared.runtime.kafka.catalogue import LARGEST_MESSAGE
from butfor_shared.runtime.kafka.offsets import finished_ranges
from butfor_shared.runtime.kafka.texts import REUSED_FOR_SECONDS
from butfor_shared.settings import Settings


def topic_config(topic: str, settings: Settings) -> dict[str, str]:
    """Only the control topic is compacted: compaction keeps the last verdict, not the first."""
    config = {"compression.type": "zstd", "max.message.bytes": str(LARGEST_MESSAGE + 65_536)}
    if topic == topics.CONTROL:
        return config | {"cleanup.policy": "compact", "segment.ms": str(24 * 3_600_000)}
    seconds = settings.kafka_retention_hours * 3600
    if topic == topics.TEXTS:
        seconds += 2 * REUSED_FOR_SECONDS
    return config | {"cleanup.policy": "delete", "retention.ms": str(int(seconds * 1000))}


def partition_count(topic: str, settings: Settings) -> int:
    return 1 if topic in {topics.CONTROL, topics.DEAD_LETTERS} else settings.kafka_partitions


async def partitions(bus: Bus) -> dict[str, list[Any]]:
    """Our topics' partitions. Asking for a topic by name could make the broker create it."""
    return {
        bus.short(topic["topic"]): [
            TopicPartition(topic["topic"], part["partition"]) for part in topic["partitions"]
        ]
        for topic in await bus.admin.describe_topics()
        if topic["topic"].startswith(bus.settings.kafka_prefix) and topic["partitions"]
    }


async def ensure_topics(bus: Bus, wanted: Iterable[str]) -> None:
    settings = bus.settings
    missing = sorted({*wanted} - (await partitions(bus)).keys())
    if not missing:
        return
    if not settings.kafka_create_topics:
        names = ", ".join(map(bus.name, missing))
        raise BadInput(f"these topics are missing: {names}; `butfor kafka topics` describes them")
    copies = settings.kafka_replication or min(
        3, len((await bus.admin.describe_cluster())["brokers"])
    )
    new = [
        NewTopic(
            name=bus.name(topic),
            num_partitions=partition_count(topic, settings),
            replication_factor=copies,
            topic_configs=topic_config(topic, settings),
        )
        for topic in missing
    ]
    for name, code, *why in (await bus.admin.create_topics(new)).topic_errors:
        if code not in {0, TopicAlreadyExistsError.errno}:
            raise BadInput(f"topic {name} can't be created: {for_code(code).__name__} {why}")
    async with asyncio.timeout(60):
        while missing - (await partitions(bus)).keys():  # noqa: ASYNC110
            await asyncio.sleep(0.1)


async def is_served(bus: Bus, topic: str) -> bool:
    (response,) = await bus.admin.describe_consumer_groups([bus.group(topic)])
    return any(group["members"] for group in response.to_object()["groups"])


async def commits(bus: Bus, topic: str, parts: list[Any]) -> dict[Any, Any]:
    """Each partition's offset and metadata, in the topic's group. The offset is -1 if it has none.

    While a coordinator loads, aiokafka drops its error and gives no partitions at all.
    """
    found = await bus.admin.list_consumer_group_offsets(bus.group(topic), partitions=parts)
    if not found.keys() >= set(parts):
        raise GroupLoadInProgressError
    return dict(found)


async def unfinished(bus: Bus, consumer: Any, topic: str, parts: list[Any]) -> int:
    """A group's lag, less what its commits record as finished out of order."""
    committed = await commits(bus, topic, parts)
    starts, ends = await consumer.beginning_offsets(parts), await consumer.end_offsets(parts)
    total = 0
    for part in parts:
        offset, metadata = committed[part]
        done = sum(map(len, finished_ranges(offset, metadata)))
        total += max(0, ends[part] - max(offset, starts[part]) - done)
    return total
