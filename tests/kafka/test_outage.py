"""aiokafka reports a topic as unknown both when it is missing and when no broker answers."""

import asyncio

import pytest
from aiokafka.errors import UnknownTopicOrPartitionError

from butfor_shared import topics
from butfor_shared.runtime.kafka.batches import Record
from butfor_shared.runtime.kafka.bus import connect
from butfor_shared.runtime.kafka.catalogue import all_topics
from butfor_shared.runtime.kafka.cluster import ensure_topics
from butfor_shared.settings import load_settings

RECORD = Record(topics.VERDICTS, b"key", b"value")


def shorten_timeout(bus):
    bus._producer.client._request_timeout_ms = 2000


async def test_the_first_send_to_a_topic_outlasts_an_outage(cluster, broker, kcat):
    async with connect(load_settings()) as bus:
        await ensure_topics(bus, all_topics(()))
    async with connect(load_settings()) as bus:
        shorten_timeout(bus)
        broker.process.kill()
        broker.process.wait()
        sending = asyncio.create_task(bus.send([RECORD]))
        await asyncio.sleep(3)
        await asyncio.to_thread(broker.start)
        await sending
    assert cluster.records(topics.VERDICTS) == [b"value"]


async def test_a_missing_topic_is_an_error(cluster):
    async with connect(load_settings()) as bus:
        shorten_timeout(bus)
        with pytest.raises(UnknownTopicOrPartitionError):
            await bus.send([RECORD])
