import asyncio

from butfor_services import prompt_renderer, sampler
from butfor_services.decision_aggregator import Aggregator
from butfor_services.model_gateway import reply_to
from butfor_services.pair_finder import PairFinder
from butfor_shared import topics
from butfor_shared.messages import Document, Sweep
from butfor_shared.runtime import Job, Step
from butfor_shared.runtime.in_process import LINGER_SECONDS, InProcess
from tests.support import documents

SWEEP = Sweep(id="s", methods=("direct",), models=("p/m",))


async def run(count, reading, most_open):
    """The model answers nothing until the input has had time to be read."""
    aggregator, verdicts, opened = Aggregator(), [], []

    async def find_pairs(document):
        await asyncio.sleep(reading)
        return await PairFinder(SWEEP).find_pairs(document)

    async def answer(request):
        await ready
        opened.append(len(aggregator))
        return [reply_to(request, "name", error="no")]

    ready = asyncio.create_task(asyncio.sleep(0.2 + count * reading))
    routes = [
        Job(topics.DOCUMENTS, find_pairs, at_once=1),
        *prompt_renderer.routes(),
        *sampler.routes("factual"),
        Job(topics.requests("p/m"), answer, at_once=3),
        *aggregator.routes(),
        Step(topics.VERDICTS, lambda verdict: verdicts.append(verdict) or []),
    ]
    await InProcess(routes, most_open).run(Document(**fields) for fields in documents(count))
    assert len(verdicts) == count
    return max(opened)


async def test_open_items_are_bounded():
    assert 16 < await run(500, reading=0, most_open=32) <= 32


async def test_items_that_come_too_slowly_to_fill_a_batch_are_bounded_too():
    assert await run(20, reading=1.5 * LINGER_SECONDS, most_open=8) <= 8
