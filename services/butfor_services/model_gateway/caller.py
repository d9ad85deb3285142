"""Makes one call succeed, if it can: paced, retried, and narrowed to the model's context."""

import asyncio
import logging
import random
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from time import monotonic, time

from butfor_services.model_gateway.adapters import Adapter, Order, Output
from butfor_services.model_gateway.failures import (
    Failure,
    Lost,
    Refused,
    Rejected,
    Retry,
    Stop,
    Throttled,
    TooLong,
    Unreachable,
)
from butfor_services.model_gateway.identities import Origin, origin_of
from butfor_services.model_gateway.narrowing import fit_cap, least_cap, narrow
from butfor_services.model_gateway.pacer import Pacer
from butfor_services.model_gateway.prices import Tariff, estimate_tokens
from butfor_services.model_gateway.strategy import Strategy
from butfor_services.model_gateway.warming import Warmer
from butfor_shared.messages import Call, Usage
from butfor_shared.messages.questions import Spans
from butfor_shared.settings import ModelSettings, Price

log = logging.getLogger("butfor")

MOST_ATTEMPTS = 12
BACKOFF_SECONDS = (0.5, 1, 2, 4, 8)
FIRST_CONTACT = 8.0
"""Seconds for which an address that has never answered is tried."""
SMALLEST_CONTEXT = 256
REJECTED_ALIKE = 3
"""If this many passages are rejected in the same words, and none is answered, so will all be."""

# Its own generator, so that a program that seeds `random` doesn't get the same ids twice.
_ids = random.Random()


@dataclass(slots=True)
class Ticket:
    """An order, and how its attempts have gone."""

    order: Order
    on_lost: Callable[[float], None] | None = None
    """Is told the most that a lost attempt may have cost."""
    failures: int = 0
    strikes: int = 0
    """The failures that came among others' successes, and so count against this prompt."""


class Caller:
    def __init__(
        self, model: str, adapter: Adapter, limits: ModelSettings, patience: float
    ) -> None:
        self.model, self.adapter, self._limits = model, adapter, limits
        self.concurrency = limits.concurrency or adapter.concurrency
        self.pacer = Pacer(self.concurrency, limits, starts_alone=not adapter.in_process)
        self.tariff = Tariff(adapter, limits.price)
        self.stopped: str | None = None
        self.send: Callable[[Order], Awaitable[Output]] = adapter.call
        """Makes one attempt. A service wraps it, to count attempts."""
        self._warmer = Warmer(adapter.caches_from if self.concurrency > 1 else None)
        self._patience = patience
        self._context: int | None = None
        self._rejected: dict[str, set[str]] = defaultdict(set)

    @property
    def origin(self) -> Origin:
        """Its revision is known once the adapter has been checked."""
        return origin_of(self.model, self.adapter, self._limits)

    @property
    def identity(self) -> str:
        """Covers all that we know to change the model's answers."""
        return self.origin.identity

    @property
    def former_identity(self) -> str:
        """As 0.2.0 had it, with no address or revision."""
        return self.origin.settings

    @property
    def price(self) -> Price | None:
        """For a short prompt, now."""
        return self.tariff.price()

    @property
    def most_open(self) -> int:
        """How many items must be open to keep the model busy while some wait for a warm cache."""
        return self.concurrency // 2 if self.adapter.in_process else 4 * self.concurrency

    def restart(self) -> None:
        """Tries a stopped model again, slowly until a call succeeds."""
        self.stopped = None
        self._rejected.clear()
        self.pacer.restart()

    async def call(self, ticket: Ticket, strategy: Strategy) -> Call | None:
        """None if what has been learnt about the model means that the order should change.

        For a ticket with `on_lost`, Lost is raised in place of a retry, which needs money anew.
        """
        asked = ticket.order
        order, length = fit_cap(asked, self._context), len(asked.wording.passage)
        kept: Spans = ()
        while True:
            successes = self.pacer.successes
            try:
                output = await self._attempt(order, strategy, ticket)
                return output and self._record(order, output, strategy, asked.max_tokens, kept)
            except Refused:
                return None
            except TooLong as failure:
                self._context = failure.context or self._context
                least = least_cap(self._context or asked.max_tokens)
                if order.max_tokens > least and not self.adapter.in_process:
                    order = _with_lower_cap(order, self._context, least)
                else:
                    length = int(length * failure.fits)
                    kept = narrow(asked.wording, length, str(failure))
                    narrowed = asked._replace(wording=asked.wording.narrowed(kept))
                    order = fit_cap(narrowed, self._context)
            except Retry as failure:
                ticket.failures += 1
                await self._back_off(failure, ticket.failures)
                if self.pacer.successes > successes and not isinstance(failure, Throttled):
                    ticket.strikes += 1
                if ticket.strikes == MOST_ATTEMPTS:
                    raise Failure(f"{failure} (tried {ticket.failures} times)") from None
                if ticket.on_lost and isinstance(failure, Lost):
                    raise

    async def _attempt(self, order: Order, strategy: Strategy, ticket: Ticket) -> Output | None:
        tokens = estimate_tokens(order.wording) + order.samples * order.max_tokens
        passage, output = order.wording.passage, None
        warms = await self._warmer.goes_first(passage)
        try:
            await self.pacer.enter()
            try:
                if strategy.is_stale(order):
                    return None
                started = await self.pacer.pace(tokens)
                if self.stopped:
                    raise Stop(self.stopped)
                output = await self.send(order)
            except Retry as failure:
                if ticket.on_lost and isinstance(failure, Lost):
                    ticket.on_lost(self.tariff.highest_cost(order))
                self.pacer.failed(started, isinstance(failure, Throttled), failure.delay)
                self._give_up_if_hopeless(failure)
                raise
            except Stop as failure:
                raise self.stop(str(failure)) from None
            except Rejected as failure:
                self._stop_if_all_are_rejected(order, str(failure))
                raise
            finally:
                self.pacer.leave()
        finally:
            if warms:
                self._warmer.finish(passage, succeeded=output is not None)
        self.pacer.succeeded()
        return output

    async def _back_off(self, failure: Retry, attempts: int) -> None:
        log.debug("%s: %s; trying again", self.model, failure)
        backoff = BACKOFF_SECONDS[min(attempts, len(BACKOFF_SECONDS)) - 1] * random.uniform(0.5, 1)
        # The provider's own delay needs only a little jitter.
        await asyncio.sleep(failure.delay + backoff / 10 if failure.delay else backoff)

    def _give_up_if_hopeless(self, failure: Retry) -> None:
        waited = monotonic() - self.pacer.failing_since
        if (failure.delay or 0) > self._patience:
            raise self.stop(f"{failure}; it asks to wait {failure.delay:.0f} s")
        if isinstance(failure, Unreachable) and not self.pacer.successes and waited > FIRST_CONTACT:
            raise self.stop(f"{failure}; check the address, and that the server is running")
        if waited > self._patience:
            raise self.stop(f"{failure}; no call has succeeded for {waited:.0f} s")
        if self.pacer.outage_began:
            log.warning("%s is failing (%s); pausing until it recovers", self.model, failure)

    def _stop_if_all_are_rejected(self, order: Order, reason: str) -> None:
        if not self.pacer.successes:
            self._rejected[reason].add(order.wording.passage or order.wording.question)
            if len(self._rejected[reason]) >= REJECTED_ALIKE:
                raise self.stop(reason)

    def stop(self, reason: str) -> Stop:
        """No further call starts."""
        self.stopped = self.stopped or reason
        self.pacer.release()
        return Stop(self.stopped)

    def _record(
        self, order: Order, output: Output, strategy: Strategy, cap: int, kept: Spans
    ) -> Call:
        """`cap` is the one asked for, even if it was lowered: asking again would be no use."""
        usage = output.usage or Usage(
            input=estimate_tokens(order.wording),
            output=sum(len(sample.text) // 4 + 1 for sample in output.samples),
        )
        first_token = strategy.learn(order, output)
        error = output.usage and _why_cut(order.wording.whole, usage.input)
        return Call(
            id=_ids.randbytes(8).hex(),
            samples=() if order.only_probabilities or error else output.samples,
            first_token=None if error else first_token,
            weighed=order.probabilities,
            temperature=output.temperature,
            max_tokens=cap,
            usage=usage,
            cost=self.tariff.charge(usage, output.billed),
            kept=kept,
            error=error,
            snapshot=output.snapshot if isinstance(output.snapshot, str) else None,
            at=time(),
        )


def _with_lower_cap(order: Order, context: int | None, least: int) -> Order:
    fitted = fit_cap(order, context)
    if fitted.max_tokens < order.max_tokens:
        return fitted
    return order._replace(max_tokens=max(least, order.max_tokens // 2))


def _why_cut(prompt: str, tokens: int) -> str | None:
    """A prompt has at least a token a word, so a count far below that means it was cut."""
    # Counting the gaps is much quicker than splitting, and rules out nearly every call.
    might_be = SMALLEST_CONTEXT <= tokens < 0.9 * sum(map(prompt.count, " \n\t"))
    if not (might_be and tokens < 0.9 * (words := len(prompt.split()))):
        return None
    read = f"the server read only {tokens} tokens of a prompt of {words} words"
    return f"{read}; raise its context limit"
