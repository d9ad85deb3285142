"""Exports each consumer group's lag from outside the group, so it shows when no replica runs."""

import asyncio
import logging

from aiokafka.errors import KafkaError

from butfor_shared import telemetry
from butfor_shared.runtime.kafka import cluster
from butfor_shared.runtime.kafka.bus import Bus
from butfor_shared.runtime.kafka.catalogue import TOPICS, family

log = logging.getLogger("butfor")

LOOK_EVERY_SECONDS = 10.0


async def watch_lag(bus: Bus) -> None:
    async with bus.consumer() as consumer:
        while True:
            try:
                await _look(bus, consumer)
            except (KafkaError, TimeoutError) as error:
                telemetry.LAG.clear()
                log.warning("lag can't be read (%s)", type(error).__name__)
            await asyncio.sleep(LOOK_EVERY_SECONDS)


async def _look(bus: Bus, consumer: object) -> None:
    for topic, parts in (await cluster.partitions(bus)).items():
        kind = family(topic)
        if kind in TOPICS and TOPICS[kind].group:
            lag = await cluster.unfinished(bus, consumer, topic, parts)
            telemetry.LAG.labels(topic).set(lag)
