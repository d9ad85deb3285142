"""What a handler may count on, whichever transport runs it."""

import asyncio

import pytest

from butfor_services import prompt_renderer, sampler
from butfor_services.decision_aggregator import Aggregator
from butfor_services.model_gateway import reply_to
from butfor_services.pair_finder import PairFinder
from butfor_shared import topics
from butfor_shared.messages import Document, Expected, Sweep
from butfor_shared.runtime import Job, Step
from butfor_shared.runtime.in_process import InProcess
from butfor_shared.runtime.kafka import KafkaTransport
from butfor_shared.runtime.kafka.bus import connect
from butfor_shared.runtime.kafka.catalogue import all_topics
from butfor_shared.runtime.kafka.cluster import ensure_topics
from butfor_shared.settings import load_settings
from tests.support import document, documents

SWEEP = Sweep(id="s", methods=["potential-outcomes"], models=["p/m"])


async def in_process(routes, source, is_done):
    await InProcess(routes, most_open=16).run(source)


async def on_kafka(routes, source, is_done):
    async with connect(load_settings()) as bus:
        await ensure_topics(bus, all_topics(SWEEP.models))
        transport = KafkaTransport(bus)
        for route in routes:
            transport.add(route)
        async with asyncio.timeout(60), transport.running():
            await bus.publish(source)
            while not is_done():  # noqa: ASYNC110
                await asyncio.sleep(0.05)


@pytest.fixture(params=[in_process, on_kafka])
def transport(request):
    if request.param is on_kafka:
        request.getfixturevalue("cluster")
    return request.param


def collect(topic, into):
    return Step(topic, lambda message: into.append(message) or [])


def pipeline(gateway, verdicts, aggregator, at_once=8):
    return [
        *PairFinder(SWEEP).routes(),
        *prompt_renderer.routes(),
        *sampler.routes("factual"),
        *sampler.routes("counterfactual"),
        Job(topics.requests("p/m"), gateway, at_once),
        *aggregator.routes(),
        collect(topics.VERDICTS, verdicts),
    ]


async def test_a_message_arrives_as_it_was_sent(transport):
    sent, got = Document(**document("é", "🌩 storm\ncut", meta={"a": [1.5, None]})), []
    await transport([collect(topics.DOCUMENTS, got)], [sent], lambda: got)
    assert got == [sent]


async def test_messages_with_one_key_keep_their_order(transport):
    sent, got = [Expected(sweep="s", part=str(n), verdicts=n) for n in range(1200)], []
    await transport([collect(topics.PROGRESS, got)], sent, lambda: len(got) == len(sent))
    assert got == sent


async def test_a_job_that_waits_holds_up_no_other(transport):
    verdicts, others_done = [], asyncio.Event()

    async def gateway(request):
        if "Report 0:" in request.wording.passage:
            await others_done.wait()
        return [reply_to(request, "r", error="none")]

    def count(verdict):
        verdicts.append(verdict)
        if len(verdicts) == 59:
            others_done.set()
        return []

    routes = [*pipeline(gateway, [], Aggregator())[:-1], Step(topics.VERDICTS, count)]
    await transport(routes, [Document(**d) for d in documents(60)], lambda: len(verdicts) == 60)
    assert verdicts[-1].document == "d0"


async def test_duplicate_evidence_gives_one_verdict_and_leaves_nothing_open(transport):
    verdicts, aggregator = [], Aggregator()

    async def twice(request):
        return [reply_to(request, "r", error="none")] * 2

    source = [Document(**d) for d in documents(2, events=25)]
    await transport(pipeline(twice, verdicts, aggregator), source, lambda: len(verdicts) >= 600)
    assert (len(verdicts), len({v.id for v in verdicts}), len(aggregator)) == (600, 600, 0)


async def test_work_in_flight_is_bounded(transport):
    verdicts, running, most = [], 0, 0

    async def gateway(request):
        nonlocal running, most
        running += 1
        most = max(most, running)
        await asyncio.sleep(0.01)
        running -= 1
        return [reply_to(request, "r", error="none")]

    source = [Document(**d) for d in documents(1, events=25)]
    routes = pipeline(gateway, verdicts, Aggregator(), at_once=32)
    await transport(routes, source, lambda: len(verdicts) == 300)
    assert 1 < most <= 32


async def test_a_fault_of_our_own_ends_the_run(transport):
    def full_disk(message):
        raise OSError("No space left")

    with pytest.raises(ExceptionGroup) as raised:
        await transport(
            [Step(topics.DOCUMENTS, full_disk)], [Document(**document())], lambda: False
        )
    assert raised.group_contains(OSError, match="No space")
