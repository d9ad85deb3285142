"""Which questions each method rests on. The renderer asks them, and the aggregator reads them."""

from typing import NamedTuple

from butfor_shared.messages import EventPair, Item, Method, Sweep

TWO_WAY = ("factual", "counterfactual", "factual-reverse", "counterfactual-reverse")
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
        "two-way": TWO_WAY,
        "encoder": (),
        "calibrated": tuple(f"brief-{question}" for question in TWO_WAY),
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
            if method == "encoder":
                found.append(Judge(method, (), variant.name, 0))
            elif method in PER_MODEL:
                found += [Judge(method, (model,), variant.name, 0) for model in sweep.models]
            else:
                found += [Judge(method, sweep.models, variant.name, t) for t in range(sweep.trials)]
    return found


def questions(item: Item, method: Method) -> tuple[str, ...]:
    """`calibrated` asks only about the pairs that the pair-finder marked."""
    subject = item.subject
    if (
        method == "calibrated"
        and isinstance(subject, EventPair)
        and not (subject.scores and subject.scores.ask)
    ):
        return ()
    return QUESTIONS[subject.kind].get(method, ())
