"""A gateway as a service: it heeds cancellations and caps, and waits for a stopped model."""

import asyncio
import logging
from time import monotonic

from butfor_services.model_gateway import Gateway, reply_to
from butfor_services.model_gateway.adapters import Adapter, Order, Output
from butfor_services.model_gateway.caller import Caller
from butfor_services.model_gateway.failures import Failure, Retry, Stop, Throttled
from butfor_services.model_gateway.store import RecentAnswers
from butfor_shared import telemetry
from butfor_shared.messages import (
    Ask,
    Call,
    GatewayState,
    Message,
    Reply,
    Request,
    SweepState,
    Usage,
)
from butfor_shared.runtime import Job, Route
from butfor_shared.runtime.accounts import Publish
from butfor_shared.runtime.allowances import Allowances, CapReached, CeilingReached, Hold

log = logging.getLogger("butfor")

TRY_AGAIN_AFTER = 15.0
FAILURES = {"throttled": Throttled, "retried": Retry, "stopped": Stop, "rejected": Failure}
"""The narrowest first."""


class Cancellations:
    def __init__(self) -> None:
        self._attempts: dict[str, int] = {}

    def note(self, state: Message) -> None:
        if isinstance(state, SweepState) and state.stage == "cancelled":
            self._attempts[state.sweep] = state.attempt

    def cover(self, request: Request) -> bool:
        return request.ask.attempt <= self._attempts.get(request.ask.sweep, -1)


class Meter(RecentAnswers):
    """Exports a model's calls. As the store, it sees each paid call once and no recalled one."""

    def __init__(self, model: str, adapter: Adapter) -> None:
        super().__init__()
        self._adapter = adapter
        self.paused = telemetry.PAUSED.labels(model)
        # A counter that first appears above zero hides its first increase from Prometheus.
        self._attempts = {o: telemetry.ATTEMPTS.labels(model, o) for o in ("answered", *FAILURES)}
        self._tokens = {kind: telemetry.TOKENS.labels(model, kind) for kind in Usage.model_fields}
        self._latency, self._cost = telemetry.LATENCY.labels(model), telemetry.COST.labels(model)

    async def attempt(self, order: Order) -> Output:
        start = monotonic()
        try:
            output = await self._adapter.call(order)
        except Failure as failure:
            outcome = next(name for name, kind in FAILURES.items() if isinstance(failure, kind))
            self._attempts[outcome].inc()
            raise
        self._attempts["answered"].inc()
        self._latency.observe(monotonic() - start)
        self.paused.set(0)
        return output

    def add(self, name: str, request: Request, call: Call) -> None:
        super().add(name, request, call)
        self._cost.inc(max(0, call.cost or 0))
        for kind, count in vars(call.usage).items():
            if count > 0:
                self._tokens[kind].inc(count)


class SharedFunds:
    """A sweep at its cap fails, to be retried. At the day's ceiling, the requests wait."""

    def __init__(self, allowances: Allowances, caller: Caller) -> None:
        self._allowances, self._caller = allowances, caller

    def limits(self, ask: Ask) -> bool:
        return self._allowances.limits(ask)

    async def hold(self, ask: Ask, amount: float | None, arrival: int) -> Hold:
        try:
            return await self._allowances.hold(ask, amount)
        except CapReached as error:
            raise Failure(str(error)) from None
        except CeilingReached as error:
            raise self._caller.stop(str(error)) from None


class ServedGateway:
    """Failing a stopped model's requests would lose work that nobody may be there to resend."""

    def __init__(
        self,
        caller: Caller,
        cancellations: Cancellations,
        allowances: Allowances,
        publish: Publish,
    ) -> None:
        self._caller, self._cancellations, self._publish = caller, cancellations, publish
        self._meter = Meter(caller.model, caller.adapter)
        caller.send = self._meter.attempt
        self._gateway = Gateway(caller, self._meter, SharedFunds(allowances, caller))
        self._allowances = allowances
        self._pausing = asyncio.Lock()

    def routes(self) -> list[Route]:
        jobs = self._gateway.routes()
        return [Job(job.topic, self.answer, job.at_once, self._take_share) for job in jobs]

    async def answer(self, request: Request) -> list[Reply]:
        await self._allowances.learn_cap(request.ask)
        while not self._cancellations.cover(request):
            replies = await self._gateway.answer(request)
            if not (replies[0].error and self._caller.stopped):
                return replies
            await self._pause()
        return [reply_to(request, self._gateway.name(request), error="the sweep was cancelled")]

    async def announce(self) -> None:
        caller = self._caller
        state = GatewayState(
            model=caller.model,
            identity=caller.identity,
            former_identity=caller.former_identity,
            host=caller.adapter.host,
            problem=caller.stopped,
        )
        await self._publish([state])

    async def _pause(self) -> None:
        async with self._pausing:
            if self._caller.stopped:
                log.error("%s is paused: %s", self._caller.model, self._caller.stopped)
                self._meter.paused.set(1)
                await self.announce()
                await asyncio.sleep(TRY_AGAIN_AFTER)
                self._caller.restart()

    def _take_share(self, share: float) -> None:
        self._caller.pacer.share = share or 1.0
