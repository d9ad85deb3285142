"""Which questions each method rests on. The renderer asks them, and the aggregator reads them."""

from butfor_shared.messages import Method

PAIR_QUESTIONS: dict[Method, tuple[str, ...]] = {
    "direct": ("direct",),
    "cot": ("cot",),
    "adversarial": ("adversarial",),
    "vote": ("vote",),
    "potential-outcomes": ("factual", "counterfactual"),
    "two-way": ("factual", "counterfactual", "factual-reverse", "counterfactual-reverse"),
}
