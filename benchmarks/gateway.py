"""A provider that allows 50 requests a second, and doesn't say so."""

import os

import butfor
from benchmarks.tools import after, size
from tests.fakes.faults import FixedWindow, SlidingWindow, TokenBucket
from tests.fakes.provider import FakeProvider, error
from tests.support import documents

CALLS = size(1500, 150)


def run():
    for limit in (TokenBucket(50, 10), FixedWindow(50), SlidingWindow(50)):

        def respond(seen, limit=limit):
            allowed = limit.allows(seen.at)
            return after(0.05)(seen) if allowed else error(429, "Slow down", {"Retry-After": "1"})

        with FakeProvider(respond) as provider:
            os.environ |= provider.environment()
            out = type(limit).__name__
            assert butfor.identify(
                documents(CALLS), model="openai/m", method="direct", out=out
            ).complete
        rate = CALLS / (provider.calls[-1].at - provider.calls[0].at)
        refused = 1 - CALLS / provider.count
        yield f"Unstated limit, {out}", f"{rate / 50:.0%} of it reached, {refused:.1%} refused"
