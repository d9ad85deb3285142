"""Which questions each method rests on. The renderer asks them, and the aggregator reads them."""

from functools import lru_cache
from typing import NamedTuple

from butfor_shared.messages import EventPair, Item, Method, Sweep
from butfor_shared.messages.audits import JudgeId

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
        "actual-cause": ("factual", "counterfactual"),
        "encoder": (),
        "calibrated": tuple(f"brief-{question}" for question in TWO_WAY),
    },
    "contingency": SCORED,
    "superstition": SCORED,
    "headline": {"direct": ("direct",)},
    "report": {"calibrated": ("factual-control", "counterfactual-control")},
    "assignment": {"direct": ("plain",), "cautious": ("cautious",), "rewrite": ("plain",)},
    "given-summary": {"check": ()},
    "story": {
        "direct": ("direct",),
        "vote": ("vote",),
        "potential-outcomes": ("factual", "counterfactual"),
        "actual-cause": ("factual", "counterfactual"),
    },
}
"""By the kind of item. A method that isn't listed for a kind gives its items no verdict."""
PER_MODEL: set[Method] = {"direct", "cot", "adversarial", "yes-no", "cautious", "rewrite"}
FOLLOWED_UP: set[Method] = {"actual-cause", "rewrite", "check"}
IRRELEVANT = "A delivery of paper towels arrived a day late"
"""What a control question is about. It caused nothing, and the incident would still have been."""


class Judge(NamedTuple):
    """One way of deciding. Each item gets one verdict from each of its judges."""

    method: Method
    models: tuple[str, ...]
    variant: str
    trial: int


def judges(sweep: Sweep, kind: str) -> tuple[Judge, ...]:
    variants, trials = [variant.name for variant in sweep.variants], sweep.trials
    if kind == "report" and not sweep.models:
        return ()
    if kind in {"report", "given-summary"}:  # Each gives one result, so one judge decides it.
        variants, trials = variants[:1], 1
    found = _judges(kind, sweep.methods, sweep.models, trials, *variants)
    if not sweep.stopped:
        return found
    return tuple(j for j in found if JudgeId(j.method, j.models, j.variant) not in sweep.stopped)


@lru_cache(maxsize=256)
def _judges(
    kind: str, methods: tuple[Method, ...], models: tuple[str, ...], trials: int, *variants: str
) -> tuple[Judge, ...]:
    found = []
    for variant in variants:
        for method in filter(QUESTIONS[kind].__contains__, methods):
            if method == "encoder":
                found.append(Judge(method, (), variant, 0))
            elif method in PER_MODEL:
                found += [Judge(method, (model,), variant, 0) for model in models]
            else:
                found += [Judge(method, models, variant, trial) for trial in range(trials)]
    return tuple(found)


def follows_up(item: Item, method: Method) -> bool:
    """Whether its first answers may call for more questions."""
    kind = item.subject.kind
    return method in QUESTIONS[kind] and (kind == "report" or method in FOLLOWED_UP)


def questions(item: Item, method: Method) -> tuple[str, ...]:
    """Those of every round so far."""
    later = item.follow_ups if follows_up(item, method) else ()
    return (*first_questions(item, method), *(follow_up.name for follow_up in later))


def first_questions(item: Item, method: Method) -> tuple[str, ...]:
    """`calibrated` asks only about the pairs that the pair-finder marked."""
    subject = item.subject
    if (
        method == "calibrated"
        and isinstance(subject, EventPair)
        and not (subject.scores and subject.scores.ask)
    ):
        return ()
    return QUESTIONS[subject.kind].get(method, ())
