"""What calls cost. An unknown price is None, never 0."""

from butfor_services.model_gateway.adapters import Order
from butfor_shared.messages import Usage, Wording
from butfor_shared.settings import Price

FREE = Price(input=0, output=0)
CHAT_OVERHEAD = 64


def listed_price(provider: str, name: str) -> Price | None:
    """The price in the list that ships with genai-prices."""
    import genai_prices

    def per_million(**tokens: int) -> float:
        usage = genai_prices.Usage(**{"input_tokens": 0, "output_tokens": 0, **tokens})
        return float(genai_prices.calc_price(usage, name, provider_id=provider).total_price * 1000)

    try:
        price = Price(
            input=per_million(input_tokens=1000),
            output=per_million(output_tokens=1000),
            cached=per_million(input_tokens=1000, cache_read_tokens=1000),
            cache_written=per_million(input_tokens=1000, cache_write_tokens=1000),
        )
    except LookupError:
        return None
    # The list also holds models for which it has no figures.
    return price if price.input and price.output else None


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
    return (len(wording.lead) + len(wording.passage) + len(wording.question)) // 4 + 1


def most_it_costs(order: Order, price: Price | None) -> float:
    """A bound, since no tokeniser makes more than one token of a byte."""
    prompt = len(order.wording.whole.encode()) + CHAT_OVERHEAD
    output = order.samples * order.max_tokens
    usages = (Usage(input=prompt, cache_written=written, output=output) for written in (0, prompt))
    return max(cost_of(usage, price) or 0.0 for usage in usages)
