"""Makes one call succeed, if it can: paced, retried, and narrowed to the model's context."""

import asyncio
import logging
import random
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from secrets import token_hex
from time import monotonic

from butfor_services.model_gateway.adapters import Adapter, Order, Output
from butfor_services.model_gateway.failures import (
    Failure,
    Refused,
    Retry,
    Stop,
    Throttled,
    TooLong,
    Unreachable,
)
from butfor_services.model_gateway.narrowing import narrow
from butfor_services.model_gateway.pacer import Pacer
from butfor_services.model_gateway.prices import cost_of, estimate_tokens, most_it_costs
from butfor_services.model_gateway.strategy import Strategy
from butfor_services.model_gateway.warming import Warmer
from butfor_shared.ids import digest
from butfor_shared.messages import Call, Usage
from butfor_shared.settings import ModelSettings, Price

log = logging.getLogger("butfor")

MOST_ATTEMPTS = 12
FIRST_CONTACT = 8.0
SMALLEST_CONTEXT = 256


class Caller:
    def __init__(
        self,
        model: str,
        adapter: Adapter,
        limits: ModelSettings,
        price: Price | None,
        patience: float,
    ) -> None:
        self.model, self.adapter, self.price = model, adapter, price
        self.concurrency = limits.concurrency or adapter.concurrency
        self.pacer = Pacer(self.concurrency, limits, starts_alone=not adapter.in_process)
        self.identity = digest(model, limits.options, limits.context)
        """Covers the settings that change the model's answers."""
        self.stopped: str | None = None
        self.around_attempt: Callable[[], AbstractContextManager[None]] = nullcontext
        self._warmer = Warmer(adapter.caches_from if self.concurrency > 1 else None)
        self._patience = patience

    @property
    def most_open(self) -> int:
        """How many items must be open to keep the model busy while some wait for a warm cache."""
        return self.concurrency // 2 if self.adapter.in_process else 4 * self.concurrency

    def restart(self) -> None:
        """Tries a stopped model again, slowly until a call succeeds."""
        self.stopped = None
        self.pacer.restart()

    def dearest(self, order: Order) -> float:
        return most_it_costs(order, self.price)

    async def call(self, order: Order, strategy: Strategy) -> Call | None:
        """None if what has been learnt about the model means that the order should change."""
        whole, length, attempts, strikes = order.wording, len(order.wording.passage), 0, 0
        while True:
            successes = self.pacer.successes
            try:
                output = await self._attempt(order, strategy)
                return output and self._record(order, output, strategy, order.wording is not whole)
            except Refused:
                return None
            except TooLong as failure:
                length = int(length * failure.fits)
                order = order._replace(wording=narrow(whole, length, str(failure)))
            except Retry as failure:
                attempts += 1
                await self._back_off(failure, attempts)
                # Only a failure among others' successes counts against this prompt.
                strikes += not isinstance(failure, Throttled) and self.pacer.successes > successes
                if strikes == MOST_ATTEMPTS:
                    raise Failure(f"{failure} (tried {attempts} times)") from None

    async def _attempt(self, order: Order, strategy: Strategy) -> Output | None:
        tokens = estimate_tokens(order.wording) + order.samples * order.max_tokens
        async with self._warmer.turn(order.wording) as warmed:
            await self.pacer.enter()
            try:
                if strategy.is_stale(order):
                    return None
                started = await self.pacer.pace(tokens)
                if self.stopped:
                    raise Stop(self.stopped)
                with self.around_attempt():
                    output = await self.adapter.call(order)
            except Retry as failure:
                self.pacer.failed(started, isinstance(failure, Throttled), failure.delay)
                self._give_up_if_hopeless(failure)
                raise
            except Stop as failure:
                raise self._stop(str(failure)) from None
            finally:
                self.pacer.leave()
            self.pacer.succeeded()
            warmed()
            return output

    async def _back_off(self, failure: Retry, attempts: int) -> None:
        log.debug("%s: %s; trying again", self.model, failure)
        backoff = min(8.0, 0.25 * 2 ** min(attempts, 6)) * random.uniform(0.5, 1)
        await asyncio.sleep(failure.delay + backoff / 10 if failure.delay else backoff)

    def _give_up_if_hopeless(self, failure: Retry) -> None:
        waited = monotonic() - self.pacer.failing_since
        if (failure.delay or 0) > self._patience:
            raise self._stop(f"{failure}; it asks to wait {failure.delay:.0f} s")
        if isinstance(failure, Unreachable) and not self.pacer.successes and waited > FIRST_CONTACT:
            raise self._stop(f"{failure}; check the address, and that the server is running")
        if waited > self._patience:
            raise self._stop(f"{failure}; no call has succeeded for {waited:.0f} s")
        if self.pacer.outage_began:
            log.warning("%s is failing (%s); pausing until it recovers", self.model, failure)

    def _stop(self, reason: str) -> Stop:
        self.stopped = self.stopped or reason
        self.pacer.release()
        return Stop(self.stopped)

    def _record(self, order: Order, output: Output, strategy: Strategy, narrowed: bool) -> Call:
        usage = output.usage or Usage(
            input=estimate_tokens(order.wording),
            output=sum(len(sample.text) // 4 + 1 for sample in output.samples),
        )
        first_token = strategy.learn(order, output)
        # A prompt has at least a token a word, so a count far below that means it was cut.
        words = len(order.wording.whole.split())
        was_cut = output.usage is not None and SMALLEST_CONTEXT <= usage.input < 0.9 * words
        return Call(
            id=token_hex(8),
            samples=() if order.only_probabilities or was_cut else output.samples,
            first_token=None if was_cut else first_token,
            weighed=order.probabilities,
            temperature=output.temperature,
            max_tokens=order.max_tokens,
            usage=usage,
            cost=cost_of(usage, self.price),
            narrowed_to=order.wording.passage if narrowed else None,
            error=(
                f"the server read only {usage.input} tokens of a prompt of {words} words; "
                "raise its context limit"
                if was_cut
                else None
            ),
        )
