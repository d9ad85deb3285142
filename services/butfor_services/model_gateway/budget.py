"""Keeps a run under --max-cost, by setting aside the most that each call could cost."""

import asyncio
import heapq
from dataclasses import dataclass
from typing import Protocol

from butfor_services.model_gateway.failures import Failure
from butfor_shared.messages import Ask


class Hold(Protocol):
    """Money that is set aside for one request's calls."""

    def spend(self, cost: float | None) -> None: ...

    def release(self) -> None:
        """Gives back what was not spent."""

    def forfeit(self) -> None:
        """Counts it all as spent, for calls that were abandoned and may yet be billed."""


class Funds(Protocol):
    def limits(self, ask: Ask) -> bool:
        """Whether money must be set aside for this question."""

    async def hold(self, ask: Ask, amount: float | None, arrival: int) -> Hold:
        """Waits until the amount can be had, and raises a Failure if it never can."""


class NoFunds:
    """Only stored answers serve."""

    def limits(self, ask: Ask) -> bool:
        return True

    async def hold(self, ask: Ask, amount: float | None, arrival: int) -> Hold:
        raise Failure("no answer is stored")


class Budget:
    """All models share it, and are served in their requests' order, so they advance together."""

    def __init__(self, cap: float | None, spent: float = 0.0) -> None:
        self.cap, self.spent = cap, spent
        self._held: dict[int, float] = {}
        self._waiting: list[tuple[int, float, asyncio.Future[bool]]] = []
        self._reached = False

    def limits(self, ask: Ask) -> bool:
        return self.cap is not None

    async def hold(self, ask: Ask, amount: float | None, arrival: int) -> Hold:
        granted = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (arrival, amount or 0.0, granted))
        self._grant()
        if not await granted:
            raise Failure(
                f"the next call could pass --max-cost ${self.cap:g} "
                f"(${self.spent:.4f} spent); raise it to go on"
            )
        return BudgetHold(self, arrival, amount or 0.0)

    def release(self, arrival: int) -> None:
        del self._held[arrival]
        # The same request may need another call, and should get it before later ones.
        asyncio.get_running_loop().call_soon(self._grant)

    def _grant(self) -> None:
        while self._waiting and (cap := self.cap) is not None:
            arrival, amount, granted = self._waiting[0]
            fits = self.spent + sum(self._held.values()) + amount <= cap and not self._reached
            if not fits and self._held and not self._reached:
                return
            heapq.heappop(self._waiting)
            if not granted.cancelled():
                self._reached = not fits
                granted.set_result(fits)
                if fits:
                    self._held[arrival] = amount


@dataclass
class BudgetHold:
    budget: Budget
    arrival: int
    left: float

    def spend(self, cost: float | None) -> None:
        self.budget.spent += cost or 0.0
        self.left -= cost or 0.0

    def release(self) -> None:
        self.budget.release(self.arrival)

    def forfeit(self) -> None:
        self.spend(max(0.0, self.left))
        self.release()
