"""A sum of money that several replicas spend from, with nothing between them but a topic.

A replica publishes a claim before it spends, and reads the topic up to that claim. All claims go to
one partition, so of two replicas that claim at once, at least one sees the other and backs off.
What a killed replica had claimed stays claimed, since it may have been spent.
"""

import asyncio
from collections.abc import Awaitable, Callable
from random import uniform
from time import monotonic

from butfor_shared.messages import Message
from butfor_shared.messages.control import Spending

Publish = Callable[[list[Message]], Awaitable[None]]

CLAIM_AHEAD = 0.01
"""The part of the cap that is claimed beyond the need, so that most calls need no claim."""
ASK_EVERY_SECONDS, REPORT_EVERY_SECONDS, DEAD_AFTER_SECONDS = 0.3, 15.0, 10.0


class Account:
    def __init__(self, name: str, replica: str, publish: Publish) -> None:
        self._name, self._replica, self._publish = name, replica, publish
        self._spent = self._claimed = 0.0
        self._holds: list[float] = []
        self._others: dict[str, Spending] = {}
        self._line, self._reporting = asyncio.Lock(), asyncio.Lock()
        self._serial, self._read_back = 0, asyncio.Event()
        self._reported_spent, self._reported_at = 0.0, monotonic()
        self._is_asked = False
        self._hopeful_at: float | None = None
        """While money is short: when another replica last showed that it may give some back."""

    @property
    def spent(self) -> float:
        """By all replicas, as far as is known."""
        return self._spent + sum(other.spent for other in self._others.values())

    def note(self, report: Spending) -> None:
        if report.replica == self._replica:
            if report.serial == self._serial:
                self._read_back.set()
            return
        self._others[report.replica] = report
        self._is_asked |= report.waiting
        if self._hopeful_at is not None and report.claimed > report.spent:
            self._hopeful_at = monotonic()

    async def hold(self, amount: float, cap: float | None) -> bool:
        """Waits while calls in flight hold the room. False if the amount will never fit."""
        async with self._line:
            while cap is not None and not await self._make_room(amount, cap):
                if self._is_exhausted(amount, cap):
                    return False
                async with self._reporting:
                    await self._give_back(waiting=True)
                await asyncio.sleep(ASK_EVERY_SECONDS * uniform(0.5, 1.5))
            self._holds.append(amount)
            return True

    def spend(self, cost: float) -> None:
        self._spent += cost

    def release(self, amount: float) -> None:
        self._holds.remove(amount)

    async def report(self, *, leaving: bool = False) -> None:
        """Gives back what another replica asks for, and now and then says what has been spent."""
        async with self._reporting:
            has_news = self._spent != self._reported_spent
            is_wanted, self._is_asked = self._is_asked or leaving, False
            if is_wanted and (has_news or self._claimed > self._spent):
                await self._give_back()
            elif has_news and monotonic() - self._reported_at > REPORT_EVERY_SECONDS:
                await self._announce(max(self._claimed, self._in_use))

    @property
    def _in_use(self) -> float:
        return self._spent + sum(self._holds)

    def _room(self, cap: float) -> float:
        """The most that this replica may claim."""
        return cap - sum(other.claimed for other in self._others.values())

    async def _make_room(self, amount: float, cap: float) -> bool:
        async with self._reporting:
            needed = self._in_use + amount
            if needed > self._room(cap):
                return False
            if needed <= self._claimed:
                return True
            claim = needed + min(CLAIM_AHEAD * cap, (self._room(cap) - needed) / 8)
            await self._announce(claim)
            await self._read_back.wait()
            if claim > self._room(cap):
                await self._give_back()
                return False
            self._claimed, self._hopeful_at = claim, None
            return True

    def _is_exhausted(self, amount: float, cap: float) -> bool:
        if self.spent + amount > cap:
            return True
        if self._hopeful_at is None or self._holds:
            self._hopeful_at = monotonic()
        return monotonic() - self._hopeful_at > DEAD_AFTER_SECONDS

    async def _give_back(self, *, waiting: bool = False) -> None:
        self._claimed = self._in_use
        await self._announce(self._claimed, waiting=waiting)

    async def _announce(self, claimed: float, *, waiting: bool = False) -> None:
        self._serial += 1
        self._read_back.clear()
        self._reported_spent, self._reported_at = self._spent, monotonic()
        report = Spending(
            account=self._name,
            replica=self._replica,
            serial=self._serial,
            spent=self._spent,
            claimed=claimed,
            waiting=waiting,
        )
        await self._publish([report])
