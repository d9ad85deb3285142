"""Decides items with every service in this process, and with no run folder."""

from collections.abc import Iterable

from butfor.run.conflicts import conflicts
from butfor.run.pipeline import (
    closing_all,
    deciding_routes,
    hosts_of,
    say_where_text_goes,
    verdicts_on,
)
from butfor.run.plan import make_sweep, name_sweep
from butfor_services.dataset_producer import Source
from butfor_services.dataset_producer.cases import Case
from butfor_services.model_gateway import Gateway
from butfor_services.model_gateway.budget import Budget
from butfor_services.model_gateway.providers import connect_all
from butfor_services.model_gateway.store import RecentAnswers
from butfor_services.pair_finder import PairFinder
from butfor_shared.errors import BadInput
from butfor_shared.messages import Verdict
from butfor_shared.settings import Settings


async def run_in_memory(cases: Iterable[Case], settings: Settings) -> list[Verdict]:
    """In the order of the cases. No answer is kept for a later call."""
    sweep = name_sweep(make_sweep(settings))
    callers = connect_all(sweep.models, settings)
    async with closing_all(callers):
        with Source() as nothing:
            if problems := list(conflicts(settings, nothing, callers)):
                raise BadInput(*problems)
        if hosts_of(callers):
            say_where_text_goes(callers)
        store, budget = RecentAnswers(), Budget(settings.max_cost)
        gateways = [Gateway(caller, store, budget) for caller in callers]
        items = (case.to_item(sweep, position) for position, case in enumerate(cases))
        return await verdicts_on(items, [*PairFinder(sweep).routes(), *deciding_routes(gateways)])
