"""Finds a provider's rate limit without being told it."""

from collections import deque
from contextlib import suppress
from math import exp2, inf

FIRST_RATE, SLOWEST = 60.0, 0.5


class RateFinder:
    """Speeds up until a call is refused, falls back to the rate that was accepted, and creeps."""

    def __init__(self) -> None:
        self._accepted: deque[float] = deque()
        self._rate, self._since = FIRST_RATE, inf
        self._first_refusal = inf
        self._best, self._best_at = 0, -inf

    def start(self, now: float) -> float:
        """Notes that a call starts, and gives the time to leave before the next."""
        self._accepted.append(now)
        while self._accepted[0] <= now - 1:
            self._accepted.popleft()
        self._since = min(self._since, now)
        return 1 / self._per_second(now)

    def refused(self, started: float, now: float) -> None:
        with suppress(ValueError):
            self._accepted.remove(started)
        accepted = len(self._accepted)
        if accepted >= self._best or now - self._best_at > 60:
            self._best, self._best_at = accepted, now
        current = min(self._per_second(now), 2 * accepted + FIRST_RATE)
        # After a lull, the last second says too little, so one refusal cuts only so far.
        rate = min(0.98 * current, max(0.96 * accepted, 0.8 * current))
        # The floor keeps refusals that have nothing to do with our rate from stalling the run.
        self._rate, self._since = max(rate, self._best / 10, SLOWEST), now
        self._first_refusal = min(self._first_refusal, now)

    def _per_second(self, now: float) -> float:
        calm = min(now - self._since, 120.0)
        if self._first_refusal == inf:
            return self._rate * exp2(2 * calm * calm + calm) if calm < 5 else inf
        return self._rate * exp2(calm / 100 + (calm / 15) ** 2)
