"""Keeps a run under --max-cost, by setting aside the most that each call could cost."""

import asyncio
import heapq
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from butfor_services.model_gateway.failures import Failure


class Budget:
    """All models share it, and are served in their requests' order, so they advance together."""

    def __init__(self, cap: float | None, spent: float = 0.0) -> None:
        self._cap, self._spent = cap, spent
        self._held: dict[int, float] = {}
        self._waiting: list[tuple[int, float, asyncio.Future[bool]]] = []
        self._reached = False

    def spend(self, cost: float | None) -> None:
        self._spent += cost or 0.0

    @asynccontextmanager
    async def hold(self, amount: Callable[[], float], arrival: int) -> AsyncIterator[None]:
        if self._cap is None:
            yield
            return
        granted = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (arrival, amount(), granted))
        self._grant(self._cap)
        if not await granted:
            raise Failure(
                f"the next call could pass --max-cost ${self._cap:g} "
                f"(${self._spent:.4f} spent); raise it to go on"
            )
        try:
            yield
        finally:
            del self._held[arrival]
            # The same request may need another call, and should get it before later ones.
            asyncio.get_running_loop().call_soon(self._grant, self._cap)

    def _grant(self, cap: float) -> None:
        while self._waiting:
            arrival, amount, granted = self._waiting[0]
            fits = self._spent + sum(self._held.values()) + amount <= cap and not self._reached
            if not fits and self._held and not self._reached:
                return
            heapq.heappop(self._waiting)
            if not granted.cancelled():
                self._reached = not fits
                granted.set_result(fits)
                if fits:
                    self._held[arrival] = amount
