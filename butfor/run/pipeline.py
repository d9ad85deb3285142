"""What every way of running the services in this process has in common."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager

from butfor_services import prompt_renderer, sampler
from butfor_services.decision_aggregator import Aggregator
from butfor_services.model_gateway import Gateway
from butfor_services.model_gateway.caller import Caller
from butfor_shared import topics
from butfor_shared.database import Database
from butfor_shared.messages import Message, Verdict
from butfor_shared.runtime import Route, Step
from butfor_shared.runtime.in_process import InProcess

log = logging.getLogger("butfor")

FEWEST_OPEN_ITEMS = 32


def deciding_routes(gateways: Iterable[Gateway]) -> list[Route]:
    """Items -> prompts -> replies -> verdicts."""
    return [
        *prompt_renderer.routes(),
        *sampler.routes("factual"),
        *sampler.routes("counterfactual"),
        *(route for gateway in gateways for route in gateway.routes()),
        *Aggregator().routes(),
    ]


async def verdicts_on(messages: Iterable[Message], routes: Iterable[Route]) -> list[Verdict]:
    """For work that is small enough to keep in memory. In the order of the input."""
    verdicts: list[Verdict] = []

    def keep(verdict: Verdict) -> list[Message]:
        verdicts.append(verdict)
        return []

    await InProcess([*routes, Step(topics.VERDICTS, keep)], FEWEST_OPEN_ITEMS).run(messages)
    return sorted(verdicts, key=lambda verdict: verdict.position)


@asynccontextmanager
async def closing_all(callers: Sequence[Caller]) -> AsyncIterator[None]:
    try:
        yield
    finally:
        for caller in callers:
            await caller.adapter.close()


@asynccontextmanager
async def stopping_if_unwritable(database: Database) -> AsyncIterator[None]:
    """If a commit fails, its error cancels every call."""
    async with asyncio.TaskGroup() as tasks:
        watching = tasks.create_task(database.watch())
        yield
        watching.cancel()


def hosts_of(callers: Iterable[Caller]) -> list[str]:
    """Everywhere that the user's text will go."""
    return sorted({caller.adapter.host for caller in callers if caller.adapter.host})


def say_where_text_goes(callers: Iterable[Caller]) -> None:
    hosts = ", ".join(hosts_of(callers))
    log.info("Text is sent to: %s", hosts or "nowhere; it stays in this process")
