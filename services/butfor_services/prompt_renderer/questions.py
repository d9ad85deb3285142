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


QUESTIONS = {
    "direct": Question("direct"),
    "cot": Question("cot", reasoned=True),
    "adversarial": Question("adversarial"),
    "vote": Question("direct", sampled=True),
    "factual": Question("factual", sampled=True),
    "counterfactual": Question("counterfactual", "counterfactual", sampled=True),
    "factual-reverse": Question("factual", sampled=True, reverse=True),
    "counterfactual-reverse": Question(
        "counterfactual", "counterfactual", sampled=True, reverse=True
    ),
}
