"""Judges that cost no call: smaller ensembles, fewer samples, and recorded models."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from butfor_services.decision_aggregator.illusions import decide_headline, decide_scenario
from butfor_services.decision_aggregator.rules import decide
from butfor_shared.messages import Answer, Form, Verdict
from butfor_shared.messages.audits import JudgeId
from butfor_shared.suites import SCORED

SAMPLE_SIZES = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50)
DECIDED_FIELDS = (
    *("causal", "cause", "effect", "probability", "p_factual", "p_counterfactual", "delta_p"),
    *("score", "headline", "claim", "could_be"),
)

Derived = Iterator[tuple[JudgeId, Verdict]]
Read = Callable[[str, Form], float | str | None]
"""Reads a reply as the sampler would."""


def recorded_judges(verdict: Verdict, read: Read) -> Derived:
    """The models whose answers to this verdict's item were published with it."""
    if verdict.document is not None or not isinstance(verdict.meta, dict):
        return
    for model, text in verdict.meta.get("recorded", {}).items():
        if verdict.task == "headlines":
            value = read(text, "text")
            decision = decide_headline(value)
        else:
            value = read(text, "score")
            decision = None if value is None else {"score": value}
        answer = Answer(question="recorded", model=model, reply="", values=(value,))
        yield JudgeId("recorded", (model,), source="reference"), _redo(verdict, [answer], decision)


def smaller_judges(verdict: Verdict, samples: int) -> Derived:
    """With a model left out, and with fewer samples: Table 6 and Figures 6-7 of Zhao et al."""
    if verdict.method != "potential-outcomes" or verdict.label is None:
        return
    judge, start = JudgeId(verdict.method, verdict.models, verdict.variant), verdict.trial * samples
    answers = [
        answer.model_copy(update={"values": answer.values[start:]}) if start else answer
        for answer in verdict.answers
    ]
    for left_out in judge.models if len(judge.models) > 1 else ():
        models = tuple(model for model in judge.models if model != left_out)
        rest = [answer for answer in answers if answer.model != left_out]
        yield judge._replace(models=models, source="ensemble"), _again(verdict, rest, samples)
    for size in SAMPLE_SIZES if verdict.document else ():
        if size < samples:
            yield judge._replace(source="samples", samples=size), _again(verdict, answers, size)


def _again(verdict: Verdict, answers: Sequence[Answer], samples: int) -> Verdict:
    if verdict.document is None and verdict.task in SCORED:
        return _redo(verdict, answers, decide_scenario(verdict.method, answers, samples, 0))
    decision = decide(verdict.method, answers, samples)
    return _redo(verdict, answers, decision and decision._replace(cause=None)._asdict())


def _redo(verdict: Verdict, answers: Sequence[Answer], decision: dict[str, Any] | None) -> Verdict:
    error = next((answer.error for answer in answers if answer.error), None)
    if error:
        outcome: dict[str, Any] = {"status": "failed"}
    else:
        outcome = {"status": "decided", **decision} if decision else {"status": "undecided"}
    return verdict.model_copy(
        update={
            **dict.fromkeys(DECIDED_FIELDS),
            **outcome,
            "reason": error,
            "narrowed": any(answer.narrowed for answer in answers),
            "answers": tuple(answers),
        }
    )
