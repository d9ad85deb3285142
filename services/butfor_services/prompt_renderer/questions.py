"""How each question is put: its template, its arm and its kind of answer."""

from typing import NamedTuple

from butfor_services.prompt_renderer import schemas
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
    samples: int | None = None
    """If it is sampled, but not as often as the sweep says."""
    reply_schema: str = ""
    reply_tokens: int | None = None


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
BACKUPS = {
    "backup": Question(
        "causes/backup", form="json", reply_schema=schemas.BACKUPS, reply_tokens=400
    ),
    "held-counterfactual": COUNTERFACTUAL._replace(template="causes/held-counterfactual"),
}
# Two samples, since token probabilities are only asked for in place of several.
REPORT = {
    "factual-control": Question("causes/established"),
    "counterfactual-control": Question("causes/without", "counterfactual"),
    "graph": Question("causes/graph", form="json"),
    "root-cause": Question("causes/root-cause", form="paragraph", reply_tokens=400),
    "explained": Question("causes/explained", sampled=True, samples=2),
    "identified": Question("causes/identified", sampled=True, samples=2),
    "unexplained": Question("causes/unexplained", sampled=True, samples=2),
    "factual": Question("causes/established", sampled=True, samples=2),
    "counterfactual": Question("causes/without", "counterfactual", sampled=True, samples=2),
    "instruction": Question("causes/instruction"),
    "factual-factor": Question("causes/contributed"),
    "counterfactual-factor": Question("causes/without", "counterfactual"),
}
HOW_TO_ASK = {
    "pair": {
        "direct": Question("direct"),
        "cot": Question("cot", reasoned=True),
        "adversarial": Question("adversarial"),
        "vote": Question("direct", sampled=True),
        **TWO_WAY,
        **{f"brief-{name}": each._replace(brief=True) for name, each in TWO_WAY.items()},
        **BACKUPS,
    },
    "report": REPORT,
    "assignment": {
        name: Question(f"summary/{name}", form="paragraph")
        for name in ("plain", "cautious", "rewrite")
    },
    "given-summary": {
        "factual": FACTUAL._replace(template="summary/factual"),
        "counterfactual": COUNTERFACTUAL._replace(template="summary/counterfactual"),
    },
    "story": {
        "direct": Question("causes/story"),
        "vote": Question("causes/story", sampled=True),
        "factual": FACTUAL._replace(template="causes/story"),
        "counterfactual": COUNTERFACTUAL,
        **BACKUPS,
    },
    "contingency": _scored("contingency"),
    "superstition": _scored("superstition"),
    "headline": {"direct": Question("headline", form="text")},
}
