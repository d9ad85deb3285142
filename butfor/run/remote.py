"""Runs a plan on Kafka: submits the sweep or attaches to it, and copies its results home."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from time import monotonic

from aiokafka.errors import KafkaError

from butfor.results.outputs import write_results
from butfor.results.result import Result
from butfor.run.control import Control
from butfor.run.folder import RunFolder
from butfor.run.plan import Plan, Watch
from butfor_services import metrics
from butfor_shared import topics
from butfor_shared.errors import BadInput
from butfor_shared.messages import Message, Reply, Submitted, SweepState
from butfor_shared.runtime import Route, Step
from butfor_shared.runtime.kafka.bus import Bus, connect
from butfor_shared.runtime.kafka.catalogue import ARMS
from butfor_shared.runtime.kafka.follower import Bookmarks, Follower

log = logging.getLogger("butfor")

SEND_AT_ONCE = 500
QUIET_AFTER = 30


async def run_on_kafka(plan: Plan, watch: Watch) -> Result:
    folder = None
    with ExitStack() as stack:
        try:
            async with connect(plan.settings) as bus, Control.open(bus) as control:
                gateways = await control.require_services(plan.sweep.models)
                plan = plan.served_by([gateway.identity for gateway in gateways])
                folder = stack.enter_context(plan.open_folder())
                hosts = sorted({gateway.host for gateway in gateways if gateway.host})
                log.info(
                    "Text is sent to: %s", ", ".join([f"the broker {bus.settings.kafka}", *hosts])
                )
                async with Follower.open(bus, _copying(folder, plan.sweep.id)) as results:
                    await RemoteSweep(plan, folder, bus, control, results).run(watch)
        except KafkaError as error:
            if folder is None:
                raise BadInput(f"--kafka {plan.settings.kafka}: {error}") from None
            log.warning("Kafka failed: %s", error)
        finally:
            # Only now, since writing a large report would time the connections out.
            if folder:
                result = write_results(folder, plan.skipped)
    return result


class RemoteSweep:
    def __init__(
        self, plan: Plan, folder: RunFolder, bus: Bus, control: Control, results: Follower
    ) -> None:
        self._plan, self._ledger, self._id = plan, folder.ledger, plan.sweep.id
        self._bus, self._control, self._results = bus, control, results
        self._bookmarks = results.bookmarks = Bookmarks(folder.database, self._id)
        results.only = self._id.encode()

    async def run(self, watch: Watch) -> None:
        state = await self._attach()
        if state.stage == "submitting":
            state = await self._submit(state)
        log.info("Sweep %s is on Kafka, and goes on if you close this.", self._id)
        log.info("To stop it: butfor kafka cancel %s", self._id)
        await self._follow(state.attempt, watch)
        await self._results.catch_up()

    async def _attach(self) -> SweepState:
        """Catches up with the sweep, and starts another attempt if it left anything undone."""
        state = self._control.sweeps.get(self._id)
        if state is None:
            ends = await self._results.ends()
            self._bookmarks.save(ends)
            await self._results.seek(ends)
            # The folder may hold failures from a run on another cluster.
            attempt = self._ledger.last_attempt(self._id) + 1
            return SweepState(sweep=self._id, attempt=attempt, stage="submitting", offsets=ends)
        is_whole = await self._results.seek(state.offsets | self._bookmarks.load())
        await self._results.catch_up()
        progress = self._ledger.progress(self._id, state.attempt)
        if progress.is_complete and not progress.failed:
            return state
        if state.stage == "cancelled" or progress.is_complete or not is_whole:
            if not is_whole:
                log.warning("Kafka no longer holds all of this sweep; what is missing is resent.")
            again = {"attempt": state.attempt + 1, "stage": "submitting", "sent": 0}
            return state.model_copy(update=again)
        return state

    async def _submit(self, state: SweepState) -> SweepState:
        """Its place is published as it goes, so that a rerun sends nothing twice."""
        await self._bus.publish([state, Submitted(sweep=self._id, parts=self._plan.source.parts)])
        parts = islice(self._unsettled(state.attempt), state.sent, None)
        while batch := list(islice(parts, SEND_AT_ONCE)):
            await self._bus.publish(message for part in batch for message in part)
            state = state.model_copy(update={"sent": state.sent + len(batch)})
            if self._control.is_cancelled(self._id, state.attempt):
                return state
            await self._bus.publish([state])
        state = state.model_copy(update={"stage": "submitted"})
        await self._bus.publish([state])
        return state

    def _unsettled(self, attempt: int) -> Iterator[list[Message]]:
        sweep = self._plan.sweep.model_copy(update={"attempt": attempt})
        return self._plan.source.read(
            sweep, lambda position, judges: self._ledger.settled(self._id, position, judges)
        )

    async def _follow(self, attempt: int, watch: Watch) -> None:
        before, changed, checked = None, monotonic(), 0.0
        while True:
            await self._results.poll()
            if (start := monotonic()) < checked:
                continue
            progress = self._ledger.progress(self._id, attempt)
            checked = monotonic() + max(0.2, 20 * (monotonic() - start))
            watch(progress.verdicts, self._plan.total(progress.expected, progress.parts_announced))
            if progress.is_complete or self._cannot_go_on(attempt):
                return
            if progress != before:
                before, changed = progress, start
            elif start - changed > QUIET_AFTER:
                changed = start
                for problem in await self._control.absent_services(self._plan.sweep.models):
                    log.warning("Waiting: %s", problem)

    def _cannot_go_on(self, attempt: int) -> bool:
        if self._control.is_cancelled(self._id, attempt):
            log.warning("The sweep was cancelled.")
            return True
        problems = self._control.problems(self._plan.sweep.models)
        for problem in problems:
            log.warning("%s. The sweep waits on Kafka until that gateway works.", problem)
        return bool(problems)


def _copying(folder: RunFolder, sweep: str) -> list[Route]:
    def keep(reply: Reply) -> list[Message]:
        for call in (*reply.calls, *reply.spare) if reply.ask.sweep == sweep else ():
            folder.store.add(reply.id, reply, call)
        return []

    return [*metrics.routes(folder.ledger), *(Step(topics.replies(arm), keep) for arm in ARMS)]
