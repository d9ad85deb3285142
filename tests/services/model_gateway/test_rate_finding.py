"""The real caller against an unstated limit, on a clock that skips all waiting."""

import asyncio
import random

import pytest

from butfor_services.model_gateway import caller, pacer
from butfor_services.model_gateway.adapters import Adapter, Order, Output, Target
from butfor_services.model_gateway.failures import Throttled
from butfor_services.model_gateway.strategy import Strategy
from butfor_shared.messages import Sample, Wording
from butfor_shared.settings import ModelSettings, ProviderSettings
from tests.fakes.faults import FixedWindow, SlidingWindow, TokenBucket


class SkippingLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        super().__init__()
        self.now = 1000.3
        self._selector.select = self._skip

    def time(self):
        return self.now

    def _skip(self, seconds):
        self.now += (seconds or 0) + 1e-6
        return []


class Limited(Adapter):
    def __init__(self, limit, latency, delay):
        super().__init__(Target("m", "p", ProviderSettings(), ModelSettings()))
        self.limit, self.latency, self.delay, self.refused = limit, latency, delay, 0

    def check(self): ...

    async def close(self): ...

    async def call(self, order):
        if not self.limit.allows(asyncio.get_running_loop().time()):
            self.refused += 1
            await asyncio.sleep(0.005)
            raise Throttled("429", self.delay)
        await asyncio.sleep(self.latency * random.uniform(0.8, 1.2))
        return Output((Sample(text="Yes"),), None, 0)


def simulate(monkeypatch, adapter, calls):
    """Gives the calls made per second, and the share that was refused."""
    random.seed(0)
    loop = SkippingLoop()
    for module in (caller, pacer):
        monkeypatch.setattr(module, "monotonic", loop.time)
    gateway = caller.Caller("p/m", adapter, ModelSettings(), patience=300)
    order, strategy, start = Order(Wording(question="?"), 0, 1), Strategy(adapter), loop.time()

    async def call_all():
        await asyncio.gather(*(gateway.call(caller.Ticket(order), strategy) for _ in range(calls)))

    loop.run_until_complete(call_all())
    loop.close()
    return calls / (loop.time() - start), adapter.refused / (calls + adapter.refused)


@pytest.mark.parametrize("delay", [None, 1])
@pytest.mark.parametrize("latency", [0.002, 0.05, 0.4])
@pytest.mark.parametrize(
    "limit",
    [
        lambda: TokenBucket(50, 50),
        lambda: TokenBucket(50, 5),
        lambda: FixedWindow(50),
        lambda: SlidingWindow(50),
    ],
    ids=["bucket", "small bucket", "fixed window", "sliding window"],
)
def test_an_unstated_limit_is_found(monkeypatch, limit, latency, delay):
    rate, refused = simulate(monkeypatch, Limited(limit(), latency, delay), 2500)
    assert (rate >= 45, refused < 0.05) == (True, True), (rate, refused)


def test_a_slow_limit_is_found_too(monkeypatch):
    rate, refused = simulate(monkeypatch, Limited(TokenBucket(1, 10), 0.5, 1), 600)
    assert (rate >= 0.8, refused < 0.25) == (True, True), (rate, refused)
