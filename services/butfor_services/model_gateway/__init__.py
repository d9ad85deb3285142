"""Request -> reply. Each model has a gateway, with its own topic and limits."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

from butfor_services.model_gateway.adapters import Order
from butfor_services.model_gateway.budget import Budget, Funds, Hold
from butfor_services.model_gateway.caller import Caller, Ticket
from butfor_services.model_gateway.failures import Failure, Lost, Stop
from butfor_services.model_gateway.identities import answer_key
from butfor_services.model_gateway.store import Store
from butfor_services.model_gateway.strategy import Strategy
from butfor_services.model_gateway.turns import Turns
from butfor_shared import topics
from butfor_shared.messages import Call, Reply, Request
from butfor_shared.runtime import Job

_arrivals = count()


@dataclass(slots=True)
class Purchase:
    """A request, and the calls that have been made for it in this run or an earlier one."""

    request: Request
    name: str
    arrival: int
    calls: list[Call]


class Gateway:
    def __init__(
        self, caller: Caller, store: Store, funds: Funds | None = None, *, dry: bool = False
    ) -> None:
        self.caller = caller
        self._identity = store.identify(caller.origin, keep=not dry)
        self._strategy = Strategy(caller.adapter)
        self._store = store
        self._funds = funds or Budget(cap=None)
        self._asking = Turns()
        self._first_bill = asyncio.Lock()

    def routes(self) -> list[Job]:
        """It takes on more than it may call at once, since some wait for a warm cache."""
        return [Job(topics.requests(self.caller.model), self.answer, 2 * self.caller.concurrency)]

    async def answer(self, request: Request) -> list[Reply]:
        """A call that finally fails gives a reply with the reason. A store that fails raises."""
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
                    await self._buy(Purchase(request, name, arrival, calls), orders)
                except Failure as failure:
                    error = f"{request.model}: {failure}"
        finally:
            self._asking.leave(name)
        self._store.note_used(used)
        spare = () if len(used) == len(calls) else tuple(c for c in calls if c not in used)
        return [reply_to(request, name, used, spare, error)]

    def name(self, request: Request) -> str:
        return answer_key(self._identity, request.wording, request.ask.temperature)

    def to_buy(self, request: Request) -> Sequence[Order]:
        """The calls that a request would start with, given what is stored."""
        calls = self._store.recall(self.name(request), request)
        return self._strategy.orders(request, calls, self._strategy.fitting(request.ask, calls))

    async def _buy(self, purchase: Purchase, orders: list[Order]) -> None:
        caller, tickets = self.caller, list(map(Ticket, orders))
        if caller.stopped:
            raise Stop(caller.stopped)
        if not self._funds.limits(purchase.request.ask):
            await self._place_all(purchase, tickets)
        elif caller.adapter.reports_cost and not caller.pacer.successes:
            # Only the first bill shows how much to set aside. The other orders come round again.
            async with self._first_bill:
                if not caller.pacer.successes:
                    await self._place_within_funds(purchase, tickets[:1])
        else:
            await self._place_within_funds(purchase, tickets)

    async def _place_within_funds(self, purchase: Purchase, tickets: list[Ticket]) -> None:
        """A lost call may have been billed, so money is set aside again for each retry."""
        tariff = self.caller.tariff
        while tickets:
            amount = sum(tariff.highest_cost(t.order) for t in tickets) if tariff.price() else None
            hold = await self._funds.hold(purchase.request.ask, amount, purchase.arrival)
            for ticket in tickets:
                ticket.on_lost = partial(self._count_loss, hold)
            settle = hold.release
            try:
                tickets = await self._place_all(purchase, tickets, hold)
            except asyncio.CancelledError:
                settle = hold.forfeit
                raise
            finally:
                settle()

    def _count_loss(self, hold: Hold, cost: float) -> None:
        hold.spend(cost)
        self._store.note_lost(cost)

    async def _place_all(
        self, purchase: Purchase, tickets: list[Ticket], hold: Hold | None = None
    ) -> list[Ticket]:
        """Returns those whose call was lost, and is still to be retried."""
        if len(tickets) == 1 and hold is None:  # The usual case is spared a task.
            await self._place(purchase, tickets[0], hold)
            return []
        placed = [self._place(purchase, ticket, hold) for ticket in tickets]
        # Every call runs to its end, so that none is paid for and then dropped.
        outcomes = await asyncio.gather(*placed, return_exceptions=True)
        if errors := [error for error in outcomes if error and not isinstance(error, Lost)]:
            # One that is no Failure, such as a full disk, must end the run.
            raise next((error for error in errors if not isinstance(error, Failure)), errors[0])
        return [ticket for ticket, lost in zip(tickets, outcomes, strict=True) if lost]

    async def _place(self, purchase: Purchase, ticket: Ticket, hold: Hold | None) -> None:
        call = await self.caller.call(ticket, self._strategy)
        if call is None:
            return
        purchase.calls.append(call)
        if hold:
            hold.spend(call.cost)
        try:
            self._store.add(purchase.name, purchase.request, call)
        except Exception as error:
            self.caller.stop(f"its answers can't be stored ({error})")
            raise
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
