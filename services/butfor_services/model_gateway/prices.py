"""What calls cost. An unknown price is None, never 0."""

from datetime import UTC, datetime
from functools import cached_property, lru_cache
from time import time
from typing import TYPE_CHECKING, Any

from butfor_services.model_gateway.adapters import Adapter, Order
from butfor_shared.messages import Usage, Wording
from butfor_shared.settings import Price

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo

FREE = Price(input=0, output=0)
CHAT_OVERHEAD_TOKENS = 64
LOWEST_CAP_TOKENS = 16
LONGEST_WAIT_MINUTES = 15
"""From setting money aside for a call to its being billed."""


class Tariff:
    """One model's prices, which may depend on the hour and on the length of the prompt."""

    def __init__(self, adapter: Adapter, stated: Price | None) -> None:
        self._adapter = adapter
        self._fixed = stated or (FREE if adapter.is_free else None)
        self._markup = 1.0
        """The most that the provider has billed, over what the price would have come to."""
        self._cached_price = lru_cache(maxsize=4096)(self._listed_price)

    def price(self, prompt_tokens: int = 0, minutes_ahead: int = 0) -> Price | None:
        if self._fixed or self._listing is None:
            return self._fixed
        minute = int(time() // 60) + minutes_ahead
        return self._cached_price(minute, prompt_tokens)

    def charge(self, usage: Usage, billed: float | None) -> float | None:
        """What a call that has just ended cost. The provider's own figure outranks the price."""
        cost = cost_of(usage, self.price(usage.input))
        if billed is None or billed < 0:
            return cost
        if cost:
            self._markup = max(self._markup, billed / cost)
        return billed

    def highest_cost(self, order: Order) -> float:
        """A bound, since no tokeniser makes more than one token of a byte."""
        wording = order.wording
        sent = wording.system + wording.whole + wording.reply_schema
        prompt = len(sent.encode()) + CHAT_OVERHEAD_TOKENS
        output = order.samples * max(order.max_tokens, LOWEST_CAP_TOKENS)
        prices = filter(None, (self.price(prompt), self.price(prompt, LONGEST_WAIT_MINUTES)))
        costs = (prompt * max(p.input, p.cache_written or 0) + output * p.output for p in prices)
        return self._markup * max(costs, default=0) / 1e6

    @cached_property
    def _listing(self) -> "ModelInfo | None":
        """Looked up late, so that the first call doesn't wait for genai-prices' list."""
        if not self._adapter.price_list:
            return None
        import genai_prices

        usage = genai_prices.Usage(input_tokens=0, output_tokens=0)
        try:
            provider = self._adapter.price_list
            return genai_prices.calc_price(usage, self._adapter.name, provider_id=provider).model
        except LookupError:
            return None

    def _listed_price(self, minute: int, prompt_tokens: int) -> Price | None:
        assert self._listing
        rates = self._listing.get_prices(datetime.fromtimestamp(60 * minute, UTC))
        input_price = _at_tier(rates.input_mtok, prompt_tokens)
        output_price = _at_tier(rates.output_mtok, prompt_tokens)
        # The list also holds models for which it has no figures.
        if not (input_price and output_price):
            return None
        return Price(
            input=input_price,
            output=output_price,
            cached=_at_tier(rates.cache_read_mtok, prompt_tokens),
            cache_written=_at_tier(rates.cache_write_mtok, prompt_tokens),
        )


def _at_tier(rate: Any, prompt_tokens: int) -> float | None:
    """A prompt that passes a tier's start pays that tier's rate on all of its tokens."""
    if hasattr(rate, "tiers"):
        passed = [tier.price for tier in rate.tiers if prompt_tokens > tier.start]
        rate = passed[-1] if passed else rate.base
    return None if rate is None else float(rate)


def cost_of(usage: Usage, price: Price | None) -> float | None:
    if price is None:
        return None
    cached = price.input if price.cached is None else price.cached
    written = price.input if price.cache_written is None else price.cache_written
    return (
        max(0, usage.input - usage.cached - usage.cache_written) * price.input
        + usage.cached * cached
        + usage.cache_written * written
        + usage.output * price.output
    ) / 1e6


def estimate_tokens(wording: Wording) -> int:
    prompt = len(wording.lead) + len(wording.passage) + len(wording.question)
    return (len(wording.system) + prompt + len(wording.reply_schema)) // 4 + 1
