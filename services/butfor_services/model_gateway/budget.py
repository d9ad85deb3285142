"""Keeps a run under --max-cost, by setting aside the most that each call could cost."""

import asyncio
import heapq

from butfor_services.model_gateway.failures import Failure


class Budget:
    """All models share it, and are served in their requests' order, so they advance together."""

    def __init__(self, cap: float | None, spent: float = 0.0) -> None:
        self.cap, self._spent = cap, spent
        self._held: dict[int, float] = {}
        self._waiting: list[tuple[int, float, asyncio.Future[bool]]] = []
        self._reached = False

    def spend(self, cost: float | None) -> None:
        self._spent += cost or 0.0

    async def hold(self, amount: float, arrival: int) -> None:
        """Waits until the amount fits under the cap, which must be set."""
        granted = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (arrival, amount, granted))
        self._grant()
        if not await granted:
            raise Failure(
                f"the next call could pass --max-cost ${self.cap:g} "
                f"(${self._spent:.4f} spent); raise it to go on"
            )

    def release(self, arrival: int) -> None:
        if self._held.pop(arrival, None) is not None:
            # The same request may need another call, and should get it before later ones.
            asyncio.get_running_loop().call_soon(self._grant)

    def _grant(self) -> None:
        while self._waiting and (cap := self.cap) is not None:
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
