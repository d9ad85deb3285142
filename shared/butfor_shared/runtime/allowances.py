"""What a served gateway may spend: each sweep's --max-cost, and its model's daily ceiling."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from secrets import token_hex

from butfor_shared.messages import Ask, Message, SweepState
from butfor_shared.messages.control import Spending
from butfor_shared.runtime.accounts import ASK_EVERY_SECONDS, Account, Publish


class CapReached(Exception):
    """The sweep may spend no more."""


class CeilingReached(Exception):
    """The model may cost no more today."""


class Hold:
    """Money set aside for the calls of one request."""

    def __init__(self, amount: float) -> None:
        self._amount, self._spent = amount, 0.0
        self._accounts: list[Account] = []

    async def take_from(self, account: Account, cap: float | None) -> bool:
        fits = await account.hold(self._amount, cap)
        if fits:
            self._accounts.append(account)
        return fits

    def spend(self, cost: float | None) -> None:
        self._spent += cost or 0.0
        for account in self._accounts:
            account.spend(cost or 0.0)

    def release(self) -> None:
        while self._accounts:
            self._accounts.pop().release(self._amount)

    def forfeit(self) -> None:
        """For calls that were cut off, and may be billed all the same."""
        self.spend(max(0.0, self._amount - self._spent))
        self.release()


class Allowances:
    """One replica's, for one model. It must be told of every message on the control topic."""

    def __init__(
        self,
        model: str,
        ceiling: float | None,
        publish: Publish,
        catch_up: Callable[[], Awaitable[None]],
    ) -> None:
        """`catch_up` returns when all that is now on the control topic has been noted."""
        self._model, self._ceiling = model, ceiling
        self._publish, self._catch_up = publish, catch_up
        self._replica = token_hex(6)
        self._accounts: dict[str, Account] = {}
        self._used: set[Account] = set()
        self._caps: dict[str, float | None] = {}
        self._known_attempts: set[tuple[str, int]] = set()

    def note(self, state: Message) -> None:
        if isinstance(state, SweepState):
            self._caps[state.sweep] = state.max_cost
            self._known_attempts.add((state.sweep, state.attempt))
        elif isinstance(state, Spending):
            self._account(state.account).note(state)

    async def learn_cap(self, ask: Ask) -> None:
        """A sweep's cap is published before its work, but on another topic."""
        if (ask.sweep, ask.attempt) not in self._known_attempts:
            await self._catch_up()
            self._known_attempts.add((ask.sweep, ask.attempt))

    def limits(self, ask: Ask) -> bool:
        """A sweep's spending is counted even with no cap, since a retry may set one."""
        return ask.sweep in self._caps or self._ceiling is not None

    async def hold(self, ask: Ask, amount: float | None) -> Hold:
        """`amount` is the most that the calls could cost, or None if the model has no price."""
        hold = Hold(amount or 0.0)
        try:
            if ask.sweep in self._caps:
                await self._within_cap(hold, ask.sweep, is_priced=amount is not None)
            if self._ceiling is not None:
                await self._within_ceiling(hold, self._ceiling)
        except BaseException:
            hold.release()
            raise
        return hold

    async def run(self) -> None:
        while True:
            await asyncio.sleep(ASK_EVERY_SECONDS)
            for account in list(self._used):
                await account.report()

    async def close(self) -> None:
        for account in list(self._used):
            await account.report(leaving=True)

    async def _within_cap(self, hold: Hold, sweep: str, *, is_priced: bool) -> None:
        cap, account = self._caps[sweep], self._account(f"sweep/{sweep}")
        self._used.add(account)
        if cap is not None and not is_priced:
            raise CapReached("--max-cost needs a price for this model, in its gateway's settings")
        if not await hold.take_from(account, cap):
            raise CapReached(f"the next call could pass --max-cost ${cap:g}; raise it to go on")

    async def _within_ceiling(self, hold: Hold, ceiling: float) -> None:
        account = self._account(f"{datetime.now(UTC).date()}/{self._model}")
        self._used.add(account)
        if not await hold.take_from(account, ceiling):
            raise CeilingReached(
                f"the next call could pass max_daily_cost ${ceiling:g}; it goes on at 00:00 UTC"
            )

    def _account(self, name: str) -> Account:
        if name not in self._accounts:
            self._accounts[name] = Account(name, self._replica, self._publish)
        return self._accounts[name]
