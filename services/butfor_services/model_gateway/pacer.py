"""Decides when a model's next call may start."""

import asyncio
from contextlib import suppress
from math import inf
from time import monotonic

from butfor_services.model_gateway.rates import RateFinder
from butfor_shared.settings import ModelSettings

PAUSES_AFTER, OUTAGE_AFTER = 4, 8
"""Failures in a row, each begun after the last had ended."""
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS, MOST_DOUBLINGS = 0.1, 10.0, 10
TIMER_ERROR_SECONDS = 0.01
SHARED_DELAY_SECONDS = 2.0
"""A longer delay holds back every call. A shorter one is the refused call's alone."""


class Pacer:
    """Call `enter`, then `pace`, then `leave`; report how it went. Turns are taken in order."""

    def __init__(self, concurrency: int, limits: ModelSettings, *, starts_alone: bool) -> None:
        self.successes = 0
        self.failing_since = inf
        self.outage_began = False
        self.share = 1.0
        """This process's part of the limits, when several share one provider."""
        # The first call goes alone, so that a bad key or parameter is learnt from one error.
        self._withheld = concurrency - 1 if starts_alone else 0
        self._slots = asyncio.Semaphore(concurrency - self._withheld)
        self._line = asyncio.Lock()
        self._changed = asyncio.Event()
        self._concurrency, self._limits = concurrency, limits
        self._finder = RateFinder() if starts_alone else None
        self._next = -inf
        """When the limits on the rate allow the next call."""
        self._paused_until = -inf
        """As the provider has asked."""
        self._started_at = self._failed_at = -inf
        self._streak = 0
        """Of failures."""
        self._released = False

    async def enter(self) -> None:
        await self._slots.acquire()

    def leave(self) -> None:
        self._slots.release()

    async def pace(self, tokens: int) -> float:
        """Waits for the limits, and returns the time at which the call starts."""
        if self._line.locked() or (now := monotonic()) < self._ready_at():
            async with self._line:
                while not self._released and (wait := self._ready_at() - monotonic()) > 0:
                    self._changed.clear()
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._changed.wait(), wait)
            now = monotonic()
        self._started_at = now
        # A late start is made up for, by no more than a timer's usual error.
        self._next = max(self._next, now - TIMER_ERROR_SECONDS) + self._interval(now, tokens)
        return now

    def succeeded(self) -> None:
        self.successes += 1
        if self._streak:
            self._streak, self.failing_since = 0, inf
            self._changed.set()
        while self._withheld:
            self._withheld -= 1
            self._slots.release()

    def failed(self, started: float, throttled: bool, delay: float | None) -> None:
        now = monotonic()
        self.failing_since = min(self.failing_since, now)
        is_news = started >= self._failed_at or not self._streak
        if is_news:
            self._streak, self._failed_at = self._streak + 1, now
        self.outage_began = is_news and self._streak == OUTAGE_AFTER
        if throttled and self._finder:
            self._finder.refused(started, now)
        is_alone = self._withheld or self._concurrency == 1
        if delay and (delay > SHARED_DELAY_SECONDS or is_alone or self._streak > OUTAGE_AFTER):
            self._paused_until = max(self._paused_until, now + delay)

    def release(self) -> None:
        """Ends all waiting, for a model that has been stopped."""
        self._released = True
        self._changed.set()

    def restart(self) -> None:
        self._released, self._streak, self.failing_since = False, OUTAGE_AFTER, inf

    def _ready_at(self) -> float:
        ready = max(self._next, self._paused_until)
        if self._streak < PAUSES_AFTER:
            return ready
        doublings = min(self._streak - PAUSES_AFTER, MOST_DOUBLINGS)
        pause = min(FIRST_PAUSE_SECONDS * 2.0**doublings, LONGEST_PAUSE_SECONDS)
        return max(ready, self._started_at + pause)

    def _interval(self, now: float, tokens: int) -> float:
        requests, budget = self._limits.requests_per_minute, self._limits.tokens_per_minute
        stated = max(60 / requests if requests else 0, 60 * tokens / budget if budget else 0)
        return max(stated / self.share, self._finder.start(now) if self._finder else 0)
