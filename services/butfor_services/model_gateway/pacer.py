"""Decides when a model's next call may start."""

import asyncio
from collections import deque
from contextlib import suppress
from math import exp2, inf
from time import monotonic

from butfor_shared.settings import ModelSettings

OUTAGE_AFTER = 4
"""Failures in a row, each begun after the last had ended."""
LONGEST_PAUSE = 10.0
SHARED_DELAY = 2.0
"""A longer delay holds back every call. A shorter one is the refused call's alone."""


class RateFinder:
    """Finds a provider's limit: falls back to the rate that it accepted, then creeps up."""

    def __init__(self) -> None:
        self._accepted: deque[float] = deque()
        self._rate = inf
        self._cut_at = self._first_cut_at = -inf
        self._best, self._best_at = 0, -inf

    def per_second(self, now: float) -> float:
        if self._rate == inf:
            return inf
        calm = min(now - self._cut_at, 60.0)
        # The first refusals show how big a burst may be, which says little about the rate.
        exploring = self._cut_at - self._first_cut_at < 1
        return self._rate * exp2(calm if exploring else calm / 200 + (calm / 20) ** 2)

    def accepted(self, now: float) -> None:
        self._accepted.append(now)
        if self._last_second(now) >= self._best or now - self._best_at > 60:
            self._best, self._best_at = len(self._accepted), now

    def refused(self, now: float) -> None:
        # The floor keeps refusals that have nothing to do with our rate from stalling the run.
        target = max(0.95 * self._last_second(now), self._best / 4, 0.5)
        if self._rate == inf:
            self._first_cut_at = now
        self._rate, self._cut_at = min(self.per_second(now), target), now

    def _last_second(self, now: float) -> int:
        while self._accepted and self._accepted[0] <= now - 1:
            self._accepted.popleft()
        return len(self._accepted)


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
        self._limits = limits
        self._finder = RateFinder()
        self._next = self._paused_until = self._started_at = self._failed_at = -inf
        self._streak = 0
        self._released = False

    async def enter(self) -> None:
        await self._slots.acquire()

    def leave(self) -> None:
        self._slots.release()

    async def pace(self, tokens: int) -> float:
        """Waits for the limits, and returns the time at which the call starts."""
        async with self._line:
            while not self._released and (wait := self._ready_at() - monotonic()) > 0:
                self._changed.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), wait)
            now = self._started_at = monotonic()
            # A late start is made up for, by no more than a timer's usual error.
            self._next = max(self._next, now - 0.01) + self._interval(now, tokens)
            return now

    def succeeded(self) -> None:
        self.successes += 1
        self._finder.accepted(monotonic())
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
        self.outage_began = is_news and self._streak == OUTAGE_AFTER + 4
        if throttled:
            self._finder.refused(now)
        if delay and (delay > SHARED_DELAY or self._streak > 1):
            self._paused_until = max(self._paused_until, now + delay)

    def release(self) -> None:
        """Ends all waiting, for a model that has been stopped."""
        self._released = True
        self._changed.set()

    def _ready_at(self) -> float:
        ready = max(self._next, self._paused_until)
        if self._streak < OUTAGE_AFTER:
            return ready
        pause = min(0.1 * 2.0 ** min(self._streak - OUTAGE_AFTER, 10), LONGEST_PAUSE)
        return max(ready, self._started_at + pause)

    def _interval(self, now: float, tokens: int) -> float:
        requests, budget = self._limits.requests_per_minute, self._limits.tokens_per_minute
        stated = max(60 / requests if requests else 0, 60 * tokens / budget if budget else 0)
        return max(stated / self.share, 1 / self._finder.per_second(now))
