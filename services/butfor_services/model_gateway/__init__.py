"""Request -> reply. Each model has a gateway, with its own topic and limits."""

import asyncio
from collections.abc import Sequence
from itertools import count

from butfor_services.model_gateway.adapters import Order
from butfor_services.model_gateway.budget import Budget
from butfor_services.model_gateway.caller import Caller
from butfor_services.model_gateway.failures import Failure, Stop
from butfor_services.model_gateway.store import Store
from butfor_services.model_gateway.strategy import Strategy
from butfor_services.model_gateway.turns import Turns
from butfor_shared import topics
from butfor_shared.ids import digest
from butfor_shared.messages import Call, Reply, Request
from butfor_shared.runtime import Job

_arrivals = count()


class Gateway:
    def __init__(self, caller: Caller, store: Store, budget: Budget | None = None) -> None:
        self.caller = caller
        self._strategy = Strategy(caller.adapter)
        self._store = store
        self._budget = budget or Budget(cap=None)
        self._asking = Turns()

    def routes(self) -> list[Job]:
        """It takes on more than it may call at once, since some wait for a warm cache."""
        return [Job(topics.requests(self.caller.model), self.answer, 2 * self.caller.concurrency)]

    async def answer(self, request: Request) -> list[Reply]:
        """Always replies: a call that finally fails gives a reply with the reason."""
        name, error, arrival = self.name(request), None, next(_arrivals)
        # An identical request waits here, and then finds its answer in the store.
        await self._asking.take(name)
        try:
            calls = self._store.recall(name, request)
            while True:
                used = self._strategy.fitting(request.ask, calls)
                if error or not (orders := self._strategy.orders(request, calls, used)):
                    break
                try:
                    await self._buy(request, name, orders, calls, arrival)
                except Failure as failure:
                    error = f"{request.model}: {failure}"
        finally:
            self._asking.leave(name)
        spare = () if len(used) == len(calls) else tuple(c for c in calls if c not in used)
        return [reply_to(request, name, used, spare, error)]

    def name(self, request: Request) -> str:
        return digest(self.caller.identity, request.wording.whole, request.ask.temperature)

    def to_buy(self, request: Request) -> Sequence[Order]:
        """The calls that a request would start with, given what is stored."""
        calls = self._store.recall(self.name(request), request)
        return self._strategy.orders(request, calls, self._strategy.fitting(request.ask, calls))

    async def _buy(
        self, request: Request, name: str, orders: list[Order], calls: list[Call], arrival: int
    ) -> None:
        if self.caller.stopped:
            raise Stop(self.caller.stopped)
        if self._budget.cap is not None:
            await self._budget.hold(sum(map(self.caller.dearest, orders)), arrival)
        try:
            if len(orders) == 1:
                await self._place(orders[0], request, name, calls)
                return
            placed = [self._place(order, request, name, calls) for order in orders]
            # Every call runs to its end, so that none is paid for and then dropped.
            for result in await asyncio.gather(*placed, return_exceptions=True):
                if result:
                    raise result
        finally:
            self._budget.release(arrival)

    async def _place(self, order: Order, request: Request, name: str, calls: list[Call]) -> None:
        if call := await self.caller.call(order, self._strategy):
            calls.append(call)
            self._budget.spend(call.cost)
            self._store.add(name, request, call)
            if call.error:
                raise Failure(call.error)


def reply_to(
    request: Request,
    name: str,
    calls: tuple[Call, ...] = (),
    spare: tuple[Call, ...] = (),
    error: str | None = None,
) -> Reply:
    ask, wording, model = request.ask, request.wording, request.model
    return Reply(
        id=name, ask=ask, wording=wording, model=model, calls=calls, spare=spare, error=error
    )
