"""Decides items with every service in this process, and with no run folder."""

import logging
from collections.abc import Iterable

from butfor.run.conflicts import conflicts
from butfor.run.plan import make_sweep, name_sweep
from butfor_services import prompt_renderer, sampler
from butfor_services.dataset_producer import Source
from butfor_services.dataset_producer.cases import Case
from butfor_services.decision_aggregator import Aggregator
from butfor_services.model_gateway import Gateway
from butfor_services.model_gateway.budget import Budget
from butfor_services.model_gateway.providers import connect_all
from butfor_services.model_gateway.store import RecentAnswers
from butfor_services.pair_finder import PairFinder
from butfor_shared import topics
from butfor_shared.errors import BadInput
from butfor_shared.messages import Message, Verdict
from butfor_shared.runtime import Step
from butfor_shared.runtime.in_process import InProcess
from butfor_shared.settings import Settings

log = logging.getLogger("butfor")

MOST_OPEN = 32


async def run_in_memory(cases: Iterable[Case], settings: Settings) -> list[Verdict]:
    """In the order of the cases. No answer is kept for a later call."""
    verdicts: list[Verdict] = []

    def collect(verdict: Verdict) -> list[Message]:
        verdicts.append(verdict)
        return []

    sweep = name_sweep(make_sweep(settings))
    callers = connect_all(sweep.models, settings, calls=True)
    try:
        with Source() as nothing:
            if problems := list(conflicts(settings, nothing, callers)):
                raise BadInput(*problems)
        store, budget = RecentAnswers(), Budget(settings.max_cost, 0)
        routes = [
            *PairFinder(sweep).routes(),
            *prompt_renderer.routes(),
            *sampler.routes("factual"),
            *sampler.routes("counterfactual"),
            *(route for caller in callers for route in Gateway(caller, store, budget).routes()),
            *Aggregator().routes(),
            Step(topics.VERDICTS, collect),
        ]
        if hosts := sorted({caller.adapter.host for caller in callers if caller.adapter.host}):
            log.info("Text is sent to: %s", ", ".join(hosts))
        items = (case.to_item(sweep, position) for position, case in enumerate(cases))
        await InProcess(routes, MOST_OPEN).run(items)
    finally:
        for caller in callers:
            await caller.adapter.close()
    return sorted(verdicts, key=lambda verdict: verdict.position)
