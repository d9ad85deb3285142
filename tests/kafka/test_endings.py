"""Whatever goes wrong on the cluster, work ends and its command says why."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random
from threading import Event
from urllib.error import HTTPError

import pytest
from aiokafka import TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewPartitions, RecordsToDelete
from aiokafka.errors import MessageSizeTooLargeError

import butfor
from butfor.cli.app import app
from butfor.run import stalls
from butfor_shared import topics
from butfor_shared.messages import Document
from butfor_shared.runtime import Step
from butfor_shared.runtime.kafka import KafkaTransport
from butfor_shared.runtime.kafka.batches import Record
from butfor_shared.runtime.kafka.bus import connect
from butfor_shared.runtime.kafka.catalogue import LARGEST_MESSAGE, all_topics
from butfor_shared.runtime.kafka.cluster import ensure_topics, partitions
from butfor_shared.runtime.kafka.dead_letters import pending
from butfor_shared.settings import load_settings
from tests.cluster import WITHOUT_ENCODER
from tests.fakes.provider import by_prompt, error
from tests.support import document, documents, wait_until

DIRECT = {"model": "openai/m", "method": "direct", "out": "run"}


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(stalls, "LOOK_EVERY_SECONDS", 0.5)


def on_bus(action):
    async def act():
        async with connect(load_settings()) as bus:
            return await action(bus)

    return asyncio.run(act())


def test_a_retry_asks_only_the_questions_that_failed(cluster, provider, monkeypatch):
    monkeypatch.setattr("butfor.run.retries.MOST_KNOWN", 4)
    models = ["--model", "openai/a", "--model", "openai/b"]
    service = cluster.serve("all", *models)
    options = {"model": models[1::2], "method": ["direct", "vote"], "samples": 1, "out": "run"}

    def refuses(seen):
        return seen.model == "b" and '"step000"' in seen.question

    provider.respond = lambda seen: error(400, "No") if refuses(seen) else by_prompt(seen)
    failed = butfor.identify(documents(2, events=5), **options)
    assert {graph.status for graph in failed.graphs} == {"failed"}
    # A new gateway remembers no answers.
    service.restart()
    provider.respond, before = by_prompt, provider.count
    result = butfor.identify(documents(2, events=5), **options)
    assert [refuses(seen) for seen in provider.calls[before:]] == [True] * (2 * 4 * 2)
    monkeypatch.delenv("BUTFOR_KAFKA")
    at_once = butfor.identify(documents(2, events=5), **options | {"out": "local"})
    assert result.complete
    assert [graph.links for graph in result.graphs] == [graph.links for graph in at_once.graphs]


def test_a_dead_letter_fails_its_item_or_its_document_with_the_reason(cluster, tmp_path, caplog):
    cluster.serve("all", "--model", "openai/m")
    (tmp_path / "own").mkdir()
    odd = "{{ passage }} {{ a }} {{ b }} {{ where }}{{ 1 // 0 if 'storm' in a }} Yes or no?"
    (tmp_path / "own/direct.txt").write_text(odd)
    result = butfor.identify([document(), documents(3)[2]], prompts="own", **DIRECT)
    assert [graph.status for graph in result.graphs] == ["failed", "decided"]
    assert "ZeroDivisionError" in result.verdicts[0].reason
    # Its graph would hold the text and `meta`, and is too large. The document is not.
    large = document("large", meta="m" * (LARGEST_MESSAGE - 900))
    assert not butfor.identify([large], **DIRECT | {"out": "large"}).complete
    assert f"over {LARGEST_MESSAGE}" in caplog.text


def test_work_that_has_passed_retention_is_named_and_then_sent_again(cluster, provider, caplog):
    for name in ("pair-finder", "factual-sampler", "decision-aggregator", "graph-builder"):
        cluster.start(name)
    cluster.start("model-gateway", "--model", "openai/m")
    for service in cluster.services:
        service.wait_ready()
        wait_until(lambda s=service: "partitions assigned" in s.log)

    async def expire_items(bus):
        parts = (await partitions(bus))[topics.ITEMS]
        async with bus.consumer() as consumer:
            ends = await consumer.end_offsets(parts)
        if sum(ends.values()) == 6:
            return await bus.admin.delete_records({p: RecordsToDelete(e) for p, e in ends.items()})
        return None

    Path("impatient.toml").write_text("patience = 1")
    assert not butfor.identify(documents(2, events=3), config="impatient.toml", **DIRECT).complete
    assert "can't go on: for 1 s, no " in caplog.text
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(butfor.identify, documents(2, events=3), **DIRECT)
        wait_until(lambda: time.sleep(0.3) or on_bus(expire_items))
        wait_until(lambda: "has passed kafka_retention_hours" in caplog.text)
        cluster.serve("prompt-renderer")
        assert (waiting.result().complete, provider.count) == (True, 6)


def test_a_sweep_ends_though_partitions_are_added_under_it(cluster, provider):
    released = Event()

    async def respond(seen):
        await asyncio.to_thread(released.wait)
        return by_prompt(seen)

    async def add_partitions(bus):
        names = map(bus.name, (topics.EVIDENCE, topics.VERDICTS, topics.FINDINGS, topics.GRAPHS))
        await bus.admin.create_partitions({name: NewPartitions(7) for name in names})

    provider.respond = respond
    service = cluster.serve("all", "--model", "openai/m")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(butfor.identify, documents(12, events=3), **DIRECT)
        try:
            wait_until(lambda: provider.count)
            on_bus(add_partitions)
            wait_until(lambda: "evidence: 7 partitions assigned" in service.log)
            wait_until(lambda: "findings: 7 partitions assigned" in service.log)
        finally:
            released.set()
        assert (running.result().complete, provider.count) == (True, 36)


def test_a_cancel_followed_at_once_by_the_same_command_is_finished(cluster, provider, caplog):
    released = Event()

    async def respond(seen):
        await asyncio.to_thread(released.wait)
        return by_prompt(seen)

    provider.respond = respond
    caplog.set_level("INFO", "butfor")
    cluster.serve("all", "--model", "openai/m", "--concurrency", "1")
    with ThreadPoolExecutor() as pool:
        try:
            first = pool.submit(butfor.identify, documents(4, events=3), **DIRECT)
            wait_until(lambda: provider.count and "is on Kafka" in caplog.text)
            app(["kafka", "cancel", "run"], standalone_mode=False)
            assert not first.result().complete
            # The first attempt's items are all still open.
            second = pool.submit(butfor.identify, documents(4, events=3), **DIRECT)
            wait_until(lambda: caplog.text.count("is on Kafka") == 2)
        finally:
            released.set()
        assert (second.result().complete, provider.count) == (True, 12)


def test_a_new_releases_prompts_buy_nothing_again_unasked(cluster, provider, monkeypatch):
    cluster.serve("all", "--model", "openai/m")
    options = {"data": None, "limit": 2, **DIRECT}
    provider.respond = lambda seen: "50"
    first = butfor.audit("contingency-fresh", **options)
    monkeypatch.setattr("butfor.run.plan.built_in_digest", lambda: "changed")
    with pytest.raises(butfor.BadInput, match=f"butfor kafka cancel {first.metrics.sweep}"):
        butfor.audit("contingency-fresh", **options)
    assert provider.count == 2
    assert butfor.audit("contingency-fresh", redo=True, **options).complete
    assert provider.count == 4


def test_a_pair_finder_with_no_encoder_is_unready_and_takes_nothing(cluster, kcat, caplog):
    broken = cluster.start("pair-finder", **WITHOUT_ENCODER).wait_unready()
    with pytest.raises(HTTPError, match="503"):
        broken.get("/readyz")
    assert broken.get("/healthz") == "ok\n"
    # This one needs no encoder for its own method, and finds out only when a raw report comes.
    late = cluster.serve("all", "--model", "openai/m", **WITHOUT_ENCODER | {"BUTFOR_METHOD": "cot"})
    records = [{"id": "raw", "text": "The disk filled, so the site went down."}, document()]
    cluster.kcat("documents", "-P", input="\n".join(map(json.dumps, records)).encode())
    wait_until(lambda: "is not ready" in late.log and cluster.records("graphs"))
    with pytest.raises(HTTPError, match="503"):
        late.get("/readyz")
    Path("impatient.toml").write_text("patience = 0.5")
    assert not butfor.identify(records[:1], config="impatient.toml", **DIRECT).complete
    assert "the pair-finder has finished nothing" in caplog.text
    assert (cluster.records("dead-letters"), "assigned" in broken.log) == ([], False)
    broken.process.terminate()
    assert broken.process.wait(60) == 0


async def run_until(bus, routes, is_done):
    transport = KafkaTransport(bus)
    for route in routes:
        transport.add(route)
    async with asyncio.timeout(60), transport.running():
        while not is_done():  # noqa: ASYNC110
            await asyncio.sleep(0.05)


@pytest.mark.parametrize("key_size", [1, LARGEST_MESSAGE // 2])
async def test_the_largest_bad_record_gives_a_short_letter_and_is_replayed_whole(cluster, key_size):
    key, taken = b"k" * key_size, []
    async with connect(load_settings(kafka_partitions=1)) as bus:
        await ensure_topics(bus, all_topics(()))
        await bus.send([Record(topics.DOCUMENTS, key, b"x" * (LARGEST_MESSAGE - key_size))])
        await bus.publish([Document(**document())])
        await run_until(
            bus, [Step(topics.DOCUMENTS, lambda d: taken.append(d) or [])], lambda: taken
        )
        (letter,) = [letter async for letter in pending(bus, replay=True)]
        assert (letter.size, len(letter.value)) == (LARGEST_MESSAGE - key_size, 512 * 1024)
        again = (await bus.read_from(topics.DOCUMENTS, 0, 2))[0]
        assert (again.key == key, len(again.value)) == (True, letter.size)


async def test_a_record_that_only_just_fits_its_topic_stops_no_service(cluster):
    """Noise doesn't compress, so with a reason added it would be too large for any topic."""
    taken, noise = [], Random(0).randbytes(LARGEST_MESSAGE + 65_536)
    async with connect(load_settings(kafka_partitions=1)) as bus:
        await ensure_topics(bus, all_topics(()))
        for spare in range(200, 1000, 40):
            with suppress(MessageSizeTooLargeError):
                await bus.send([Record(topics.DOCUMENTS, None, noise[:-spare])])
                break
        await bus.publish([Document(**document())])
        step = Step(topics.DOCUMENTS, lambda document: taken.append(document) or [])
        await run_until(bus, [step], lambda: taken)
        (letter,) = [letter async for letter in pending(bus, replay=True)]
    assert letter.size > LARGEST_MESSAGE


async def test_commits_are_asked_for_again_while_a_coordinator_loads(cluster, monkeypatch):
    taken, loading = [], [{}, {}]
    step = Step(topics.DOCUMENTS, lambda d: taken.append(d.id) or [])
    real = AIOKafkaAdminClient.list_consumer_group_offsets

    async def while_loading(*arguments, **options):
        return loading.pop() if loading else await real(*arguments, **options)

    async with connect(load_settings(kafka_partitions=1)) as bus:
        await ensure_topics(bus, all_topics(()))
        await bus.publish(Document(**fields) for fields in documents(4))
        # The first and the last are unfinished.
        async with bus.consumer(bus.group(topics.DOCUMENTS)) as consumer:
            part = TopicPartition(bus.name(topics.DOCUMENTS), 0)
            consumer.assign([part])
            await consumer.commit({part: (0, "1+2,")})
        monkeypatch.setattr(AIOKafkaAdminClient, "list_consumer_group_offsets", while_loading)
        await run_until(bus, [step], lambda: "d3" in taken)
    assert taken == ["d0", "d3"]
