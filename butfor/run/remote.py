"""Runs a plan on Kafka: submits the sweep or attaches to it, and copies its results home."""

import logging
from contextlib import ExitStack
from itertools import islice
from time import monotonic

from aiokafka.errors import KafkaError

from butfor.results.outputs import write_results
from butfor.results.result import Result
from butfor.run.control import Control
from butfor.run.copying import keep_calls
from butfor.run.folder import RunFolder
from butfor.run.plan import Plan, Watch
from butfor.run.repeats import asked_digest, name_on_cluster
from butfor.run.retries import still_to_do
from butfor.run.stalls import Stall, Stalls
from butfor_services import metrics
from butfor_services.metrics.ledger import Progress
from butfor_shared import topics
from butfor_shared.errors import BadInput
from butfor_shared.messages import Message, Reply, Submitted, SweepState
from butfor_shared.messages.findings import GRAPH_TASK
from butfor_shared.runtime import Route, Step
from butfor_shared.runtime.kafka.bus import Bus, connect
from butfor_shared.runtime.kafka.catalogue import ARMS, all_topics
from butfor_shared.runtime.kafka.cluster import ensure_topics
from butfor_shared.runtime.kafka.follower import Bookmarks, Follower

log = logging.getLogger("butfor")

SEND_AT_ONCE = 500


async def run_on_kafka(plan: Plan, watch: Watch) -> Result:
    folder = None
    with ExitStack() as stack:
        try:
            async with connect(plan.settings) as bus, Control.open(bus) as control:
                gateways = await control.require_services(plan.sweep.models)
                plan = name_on_cluster(plan, gateways, control.sweeps)
                await ensure_topics(bus, all_topics(()))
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
        self._counts_at = 0.0

    async def run(self, watch: Watch) -> None:
        state = await self._attach()
        was_submitted = state.stage != "submitting"
        if not was_submitted:
            state = await self._submit(state)
        elif self._plan.source.terms != self._ledger.terms(self._id):
            await self._bus.publish([self._submitted()])
        log.info("Sweep %s is on Kafka, and goes on if you close this.", self._id)
        log.info("To stop it: butfor kafka cancel %s", self._id)
        stall = await self._follow(state.attempt, watch)
        if stall and stall.is_loss and was_submitted:
            log.warning("What the sweep lacks is sent again: %s.", stall.reason)
            state = await self._submit(self._next_attempt(state))
            stall = await self._follow(state.attempt, watch)
        if stall:
            log.warning("The sweep can't go on: %s.", stall.reason)
        for part in self._ledger.failed_parts(self._id, state.attempt):
            log.warning("%s could not be analysed: %s", part.document, part.error)

    async def _attach(self) -> SweepState:
        """Catches up with the sweep, and starts another attempt if it left anything undone."""
        state, max_cost = self._control.sweeps.get(self._id), self._plan.settings.max_cost
        if state is None:
            ends = await self._results.ends()
            self._bookmarks.save(ends)
            await self._results.seek(ends)
            return SweepState(
                sweep=self._id,
                # The folder may hold failures from a run on another cluster.
                attempt=self._ledger.last_attempt(self._id) + 1,
                stage="submitting",
                offsets=ends,
                max_cost=max_cost,
                asked=asked_digest(self._plan),
            )
        is_whole = await self._results.seek(state.offsets | self._bookmarks.load())
        await self._results.catch_up()
        progress = self._ledger.progress(self._id, state.attempt)
        has_ended = self._has_ended(progress)
        if has_ended and not progress.has_failures:
            return state
        if state.stage == "cancelled" or has_ended:
            return self._next_attempt(state)
        if not is_whole:
            log.warning("Kafka no longer holds all of this sweep's results.")
        if max_cost is not None and max_cost != state.max_cost:
            state = state.model_copy(update={"max_cost": max_cost})
            await self._bus.publish([state])
        return state

    def _next_attempt(self, state: SweepState) -> SweepState:
        again = {"attempt": state.attempt + 1, "stage": "submitting", "sent": 0}
        return state.model_copy(update=again | {"max_cost": self._plan.settings.max_cost})

    async def _submit(self, state: SweepState) -> SweepState:
        """Its place is published as it goes, so that a rerun sends nothing twice."""
        await self._bus.publish([state, self._submitted()])
        sweep = self._plan.sweep.model_copy(update={"attempt": state.attempt})
        to_do = still_to_do(self._plan.source.read(sweep), sweep, self._ledger)
        parts = islice(to_do, state.sent, None)
        while batch := list(islice(parts, SEND_AT_ONCE)):
            await self._bus.publish(message for part in batch for message in part)
            state = state.model_copy(update={"sent": state.sent + len(batch)})
            if self._control.is_cancelled(self._id, state.attempt):
                return state
            await self._bus.publish([state])
        state = state.model_copy(update={"stage": "submitted"})
        await self._bus.publish([state])
        return state

    def _submitted(self) -> Submitted:
        source = self._plan.source
        return Submitted(sweep=self._id, parts=source.parts, terms=source.terms)

    async def _follow(self, attempt: int, watch: Watch) -> Stall | None:
        """Returns when nothing more will come."""
        async with self._bus.consumer() as consumer:
            stalls, before = Stalls(self._bus, consumer, self._plan.sweep), None
            while True:
                progress = await self._next_progress(attempt)
                total = self._plan.total(progress.expected, progress.parts_announced)
                watch(progress.verdicts, total)
                if self._has_ended(progress) or self._is_stopped(attempt):
                    await self._results.catch_up()
                    return None
                if progress != before:
                    before = progress
                    stalls.note_progress()
                elif stall := await stalls.look():
                    if stall.is_loss:
                        await self._results.catch_up()
                    if progress == self._ledger.progress(self._id, attempt):
                        return stall

    async def _next_progress(self, attempt: int) -> Progress:
        """Copies results for much longer than it takes to count them."""
        await self._results.poll()
        while monotonic() < self._counts_at:
            await self._results.poll()
        start = monotonic()
        progress = self._ledger.progress(self._id, attempt)
        self._counts_at = monotonic() + max(0.2, 20 * (monotonic() - start))
        return progress

    def _has_ended(self, progress: Progress) -> bool:
        return progress.has_ended(with_graphs=self._plan.command == GRAPH_TASK)

    def _is_stopped(self, attempt: int) -> bool:
        if self._control.is_cancelled(self._id, attempt):
            log.warning("The sweep was cancelled.")
            return True
        problems = self._control.problems(self._plan.sweep.models)
        for problem in problems:
            log.warning("%s. The sweep waits on Kafka until that gateway works.", problem)
        return bool(problems)


def _copying(folder: RunFolder, sweep: str) -> list[Route]:
    def keep(reply: Reply) -> list[Message]:
        if reply.ask.sweep == sweep:
            keep_calls(folder, reply)
        return []

    return [*metrics.routes(folder.ledger), *(Step(topics.replies(arm), keep) for arm in ARMS)]
