"""How each question is put: its template, its arm and its kind of answer."""

from typing import NamedTuple

from butfor_shared.messages import Arm, Form


class Question(NamedTuple):
    template: str
    arm: Arm = "factual"
    form: Form = "yes-no"
    sampled: bool = False
    reasoned: bool = False
    reverse: bool = False
    brief: bool = False
    """Shows only the two events' sentences."""


def _scored(kind: str) -> dict[str, Question]:
    return {
        "direct": Question(kind, form="score"),
        "cot": Question(f"{kind}-cot", form="score", reasoned=True),
        "yes-no": Question(f"{kind}-yes-no"),
        "factual": Question(f"{kind}-factual", form="score", sampled=True),
        "counterfactual": Question(f"{kind}-counterfactual", "counterfactual", "score", True),
    }


FACTUAL = Question("factual", sampled=True)
COUNTERFACTUAL = Question("counterfactual", "counterfactual", sampled=True)
TWO_WAY = {
    "factual": FACTUAL,
    "counterfactual": COUNTERFACTUAL,
    "factual-reverse": FACTUAL._replace(reverse=True),
    "counterfactual-reverse": COUNTERFACTUAL._replace(reverse=True),
}
HOW_TO_ASK = {
    "pair": {
        "direct": Question("direct"),
        "cot": Question("cot", reasoned=True),
        "adversarial": Question("adversarial"),
        "vote": Question("direct", sampled=True),
        **TWO_WAY,
        **{f"brief-{name}": each._replace(brief=True) for name, each in TWO_WAY.items()},
    },
    "contingency": _scored("contingency"),
    "superstition": _scored("superstition"),
    "headline": {"direct": Question("headline", form="text")},
}
