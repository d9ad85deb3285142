"""Creates topics, and asks the cluster how things stand."""

import asyncio
from collections.abc import Iterable
from typing import Any

from aiokafka import TopicPartition
from aiokafka.admin import NewTopic
from aiokafka.errors import TopicAlreadyExistsError, for_code

from butfor_shared import topics
from butfor_shared.errors import BadInput
from butfor_shared.runtime.kafka.bus import Bus
from butfor_shared.runtime.kafka.catalogue import LARGEST_MESSAGE
from butfor_shared.runtime.kafka.offsets import finished_ranges
from butfor_shared.settings import Settings


def topic_config(topic: str, settings: Settings) -> dict[str, str]:
    """Only the control topic is compacted: compaction keeps the last verdict, not the first."""
    retention = {"retention.ms": str(int(settings.kafka_retention_hours * 3_600_000))}
    return {
        "compression.type": "zstd",
        "max.message.bytes": str(LARGEST_MESSAGE + 65_536),
        "cleanup.policy": "compact" if topic == topics.CONTROL else "delete",
    } | ({} if topic == topics.CONTROL else retention)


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
    if missing and not settings.kafka_create_topics:
        names = ", ".join(map(bus.name, missing))
        raise BadInput(f"these topics are missing: {names}; `butfor kafka topics` describes them")
    if not missing:
        return
    copies = settings.kafka_replication or min(
        3, len((await bus.admin.describe_cluster())["brokers"])
    )
    new = [
        NewTopic(bus.name(t), partition_count(t, settings), copies, None, topic_config(t, settings))
        for t in missing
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


async def unfinished(bus: Bus, consumer: Any, topic: str, parts: list[Any]) -> int:
    """A group's lag, less what its commits record as finished out of order."""
    commits = await bus.admin.list_consumer_group_offsets(bus.group(topic), partitions=parts)
    starts, ends = await consumer.beginning_offsets(parts), await consumer.end_offsets(parts)
    total = 0
    for part in parts:
        offset, metadata = commits.get(part, (0, ""))
        done = sum(map(len, finished_ranges(offset, metadata)))
        total += max(0, ends[part] - max(offset, starts[part]) - done)
    return total
