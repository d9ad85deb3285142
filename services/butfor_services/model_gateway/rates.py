"""Finds a provider's rate limit without being told it."""

from collections import deque
from contextlib import suppress
from math import exp2, inf

FIRST_RATE, SLOWEST_RATE = 60.0, 0.5
"""Calls a second."""
UNLIMITED_AFTER_SECONDS = 5
"""Of speeding up with no refusal."""
BEST_KEPT_SECONDS, LONGEST_CALM_SECONDS = 60, 120.0
CREEP_SECONDS, SURGE_SECONDS = 100, 15
"""After a refusal the rate doubles in the first time, and soon faster, on the second's scale."""
LEAST_CUT, DEEPEST_CUT = 0.98, 0.8
"""What is left of the rate after one refusal."""
SHARE_OF_ACCEPTED, LEAST_SHARE_OF_BEST = 0.96, 0.1


class RateFinder:
    """Speeds up until a call is refused, falls back to the rate that was accepted, and creeps."""

    def __init__(self) -> None:
        self._accepted: deque[float] = deque()
        """When each of the last second's calls started, less those that were refused."""
        self._rate, self._since = FIRST_RATE, inf
        self._was_refused = False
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
        if accepted >= self._best or now - self._best_at > BEST_KEPT_SECONDS:
            self._best, self._best_at = accepted, now
        current = min(self._per_second(now), 2 * accepted + FIRST_RATE)
        # After a lull, the last second says too little, so one refusal cuts only so far.
        rate = min(LEAST_CUT * current, max(SHARE_OF_ACCEPTED * accepted, DEEPEST_CUT * current))
        # The floor keeps refusals that have nothing to do with our rate from stalling the run.
        self._rate = max(rate, LEAST_SHARE_OF_BEST * self._best, SLOWEST_RATE)
        self._since, self._was_refused = now, True

    def _per_second(self, now: float) -> float:
        calm = min(now - self._since, LONGEST_CALM_SECONDS)
        if self._was_refused:
            return self._rate * exp2(calm / CREEP_SECONDS + (calm / SURGE_SECONDS) ** 2)
        if calm >= UNLIMITED_AFTER_SECONDS:
            return inf
        return self._rate * exp2(2 * calm * calm + calm)
