"""Which questions each method rests on. The renderer asks them, and the aggregator reads them."""

from typing import NamedTuple

from butfor_shared.messages import Method, Sweep

SCORED: dict[Method, tuple[str, ...]] = {
    "direct": ("direct",),
    "cot": ("cot",),
    "yes-no": ("yes-no",),
    "potential-outcomes": ("factual", "counterfactual"),
}
QUESTIONS: dict[str, dict[Method, tuple[str, ...]]] = {
    "pair": {
        "direct": ("direct",),
        "cot": ("cot",),
        "adversarial": ("adversarial",),
        "vote": ("vote",),
        "potential-outcomes": ("factual", "counterfactual"),
        "two-way": ("factual", "counterfactual", "factual-reverse", "counterfactual-reverse"),
    },
    "contingency": SCORED,
    "superstition": SCORED,
    "headline": {"direct": ("direct",)},
}
"""By the kind of item. A method that isn't listed for a kind gives its items no verdict."""
PER_MODEL: set[Method] = {"direct", "cot", "adversarial", "yes-no"}


class Judge(NamedTuple):
    """One way of deciding. Each item gets one verdict from each of its judges."""

    method: Method
    models: tuple[str, ...]
    variant: str
    trial: int


def judges(sweep: Sweep, kind: str) -> list[Judge]:
    found = []
    for variant in sweep.variants:
        for method in filter(QUESTIONS[kind].__contains__, sweep.methods):
            if method in PER_MODEL:
                found += [Judge(method, (model,), variant.name, 0) for model in sweep.models]
            else:
                found += [Judge(method, sweep.models, variant.name, t) for t in range(sweep.trials)]
    return found
