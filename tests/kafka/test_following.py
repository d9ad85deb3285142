"""Reading whole topics, and sending dead letters again."""

from aiokafka import AIOKafkaConsumer
from aiokafka.errors import KafkaTimeoutError

from butfor_shared import topics
from butfor_shared.messages import Submitted
from butfor_shared.runtime import Step
from butfor_shared.runtime.kafka.batches import Record
from butfor_shared.runtime.kafka.bus import connect
from butfor_shared.runtime.kafka.catalogue import LARGEST_MESSAGE
from butfor_shared.runtime.kafka.cluster import ensure_topics
from butfor_shared.runtime.kafka.dead_letters import dead_letter, pending
from butfor_shared.runtime.kafka.follower import Follower
from butfor_shared.settings import load_settings


async def test_a_follower_waits_for_a_broker_that_is_slow_to_make_new_topics(cluster, monkeypatch):
    taken, timeouts = [], [KafkaTimeoutError(), KafkaTimeoutError()]
    real = AIOKafkaConsumer.end_offsets

    async def while_making_logs(*arguments):
        if timeouts:
            raise timeouts.pop()
        return await real(*arguments)

    async with connect(load_settings(kafka_partitions=1)) as bus:
        await ensure_topics(bus, [topics.PROGRESS])
        await bus.publish([Submitted(sweep="s", parts=1)])
        monkeypatch.setattr(AIOKafkaConsumer, "end_offsets", while_making_logs)
        async with Follower.open(bus, [Step(topics.PROGRESS, taken.append)]) as follower:
            await follower.catch_up()
    assert [message.sweep for message in taken] == ["s"]


async def test_a_record_that_fits_only_when_compressed_is_replayed(cluster):
    value = b"x" * 2 * LARGEST_MESSAGE
    async with connect(load_settings(kafka_partitions=1)) as bus:
        await ensure_topics(bus, [topics.DOCUMENTS, topics.DEAD_LETTERS])
        await bus.send([Record(topics.DOCUMENTS, b"large", value)])
        (record,) = await bus.read_from(topics.DOCUMENTS, 0, 0)
        await bus.send([dead_letter(bus, record, "it is not JSON")])
        assert [letter.size async for letter in pending(bus, replay=True)] == [len(value)]
        (again,) = await bus.read_from(topics.DOCUMENTS, 0, 1)
        assert len(again.value) == len(value)
        assert [letter async for letter in pending(bus)] == []
