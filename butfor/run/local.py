"""Runs a plan with every service in this process."""

import logging
import sqlite3
from collections.abc import Sequence
from dataclasses import replace

from butfor.results.outputs import write_results
from butfor.results.result import Result
from butfor.run.built_in import load_weights
from butfor.run.folder import RunFolder
from butfor.run.old_verdicts import kept_verdicts
from butfor.run.pipeline import (
    FEWEST_OPEN_ITEMS,
    closing_all,
    deciding_routes,
    say_where_text_goes,
    stopping_if_unwritable,
)
from butfor.run.plan import Plan, Watch
from butfor.run.rounds import rounds
from butfor_services import metrics
from butfor_services.graph_builder import GraphBuilder
from butfor_services.model_gateway import Gateway
from butfor_services.model_gateway.budget import Budget
from butfor_services.pair_finder import PairFinder
from butfor_shared import topics
from butfor_shared.errors import Stopped
from butfor_shared.local import run_locally
from butfor_shared.messages import Expected, Message, Verdict
from butfor_shared.runtime import Step
from butfor_shared.runtime.in_process import InProcess

log = logging.getLogger("butfor")

MOST_LISTED = 10


async def run(plan: Plan, watch: Watch = lambda done, total: None) -> Result:
    """The folder's files are written however the run ends, so an interrupt loses nothing."""
    for problem in plan.skipped:
        log.warning("Skipped %s", problem)
    if files := plan.notes.passed_over:
        more = f" and {len(files) - MOST_LISTED} more" if len(files) > MOST_LISTED else ""
        listed = ", ".join(files[:MOST_LISTED]) + more
        log.warning("Not read, for their suffix (name one to read it): %s", listed)
    try:
        result = await _run_on_transport(plan, watch)
    except (sqlite3.Error, ExceptionGroup) as error:
        if cause := _store_failure(error):
            raise Stopped(f"the run's store can't be written ({cause})") from error
        raise
    return replace(
        result,
        passed_over=tuple(plan.notes.passed_over),
        tripped=tuple(line for gate in plan.gates for line in gate.trips(result.metrics)),
        named=tuple(entry.id for entry in plan.additions.named) if plan.additions else (),
    )


def _store_failure(error: Exception) -> sqlite3.Error | None:
    if isinstance(error, ExceptionGroup):
        return _store_failure(error.exceptions[0])
    return error if isinstance(error, sqlite3.Error) else None


async def _run_on_transport(plan: Plan, watch: Watch) -> Result:
    if plan.settings.kafka:
        from butfor.run.remote import run_on_kafka

        return await run_on_kafka(plan, watch)
    await run_locally(load_weights, plan.sweep, plan.source)
    if kept := await kept_verdicts(plan):
        return kept
    with plan.open_folder() as folder:
        say_where_text_goes(plan.callers)
        try:
            await _run_in_process(plan, folder, watch)
        finally:
            result = write_results(folder, plan.skipped)
    return result


class ProgressMeter:
    """Tells `watch` how far the sweep has got."""

    def __init__(self, plan: Plan, watch: Watch, finished: Sequence[Expected]) -> None:
        self._plan, self._watch, self._parts = plan, watch, len(finished)
        self._done = self._announced = sum(part.verdicts for part in finished)
        self._total = plan.total(self._announced, self._parts)
        watch(self._done, self._total)

    def routes(self) -> list[Step]:
        return [Step(topics.VERDICTS, self._count), Step(topics.PROGRESS, self._expect)]

    def _expect(self, message: Message) -> list[Message]:
        if isinstance(message, Expected):
            self._announced += message.verdicts
            self._parts += 1
            self._total = self._plan.total(self._announced, self._parts)
            self._watch(self._done, self._total)
        return []

    def _count(self, verdict: Verdict) -> list[Message]:
        self._done += 1
        self._watch(self._done, self._total)
        return []


async def _run_in_process(plan: Plan, folder: RunFolder, watch: Watch) -> None:
    # Only documents have graphs, so an audit's parts all pass through the stored answers again.
    finished = folder.ledger.finished(plan.sweep.id, with_graphs=True)
    passed = [part for part in folder.ledger.parts(plan.sweep.id) if part.position in finished]
    budget = Budget(plan.settings.max_cost, folder.store.spent())
    routes = [
        *PairFinder(plan.sweep).routes(),
        *deciding_routes(Gateway(caller, folder.store, budget) for caller in plan.callers),
        *GraphBuilder().routes(),
        *metrics.routes(folder.ledger),
        *ProgressMeter(plan, watch, passed).routes(),
    ]
    most_open = max([FEWEST_OPEN_ITEMS, *(caller.most_open for caller in plan.callers)])
    async with closing_all(plan.callers), stopping_if_unwritable(folder.database):
        for messages in rounds(plan.source, plan.sweep, folder.ledger, finished):
            await InProcess(routes, most_open).run(messages)
