"""Judges that cost no call: smaller ensembles, fewer samples, and recorded models."""

from collections.abc import Iterator, Sequence
from typing import Any

from butfor_services.decision_aggregator.illusions import decide_headline, decide_scenario
from butfor_services.decision_aggregator.rules import decide
from butfor_services.metrics.figures import Who
from butfor_services.metrics.summary import who_gave
from butfor_services.sampler.reading import read_sample
from butfor_shared.messages import Answer, Sample, Sweep, Verdict

SAMPLE_SIZES = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50)
Derived = Iterator[tuple[Who, Verdict]]


class Deriver:
    """Without a sweep, as when runs are compared, it gives only the recorded models."""

    def __init__(self, sweep: Sweep | None) -> None:
        self._sweep, self._last_item = sweep, ""

    def __call__(self, verdict: Verdict) -> Derived:
        if verdict.item != self._last_item and verdict.document is None:
            self._last_item = verdict.item
            yield from _recorded(verdict)
        if self._sweep and verdict.method == "potential-outcomes" and verdict.label is not None:
            yield from _smaller(verdict, self._sweep.samples)


def _recorded(verdict: Verdict) -> Derived:
    for model, text in (verdict.meta or {}).get("recorded", {}).items():
        if verdict.task == "headlines":
            value = read_sample(Sample(text=text), "text", reasoned=False)
            decision = decide_headline(value)
        else:
            value = read_sample(Sample(text=text), "score", reasoned=False)
            decision = None if value is None else {"score": value}
        answer = Answer(question="recorded", model=model, reply="", values=(value,))
        yield Who("recorded", (model,), source="reference"), _redo(verdict, [answer], decision)


def _smaller(verdict: Verdict, samples: int) -> Derived:
    """Table 6 and Figures 6-7 of Zhao et al."""
    who, start = who_gave(verdict), verdict.trial * samples
    answers = [
        answer.model_copy(update={"values": answer.values[start:]}) if start else answer
        for answer in verdict.answers
    ]
    for left_out in who.models if len(who.models) > 1 else ():
        models = tuple(model for model in who.models if model != left_out)
        rest = [answer for answer in answers if answer.model != left_out]
        yield who._replace(models=models, source="ensemble"), _again(verdict, rest, samples)
    for size in SAMPLE_SIZES if verdict.document else ():
        if size < samples:
            yield who._replace(source="samples", samples=size), _again(verdict, answers, size)


def _again(verdict: Verdict, answers: Sequence[Answer], samples: int) -> Verdict:
    if verdict.document is None:
        return _redo(verdict, answers, decide_scenario(verdict.method, answers, samples, 0))
    decision = decide(verdict.method, answers, samples)
    return _redo(verdict, answers, decision and decision._replace(cause=None)._asdict())


def _redo(verdict: Verdict, answers: Sequence[Answer], decision: dict[str, Any] | None) -> Verdict:
    error = next((answer.error for answer in answers if answer.error), None)
    decided = ("causal", "cause", "effect", "probability", "p_factual", "p_counterfactual")
    return verdict.model_copy(
        update={
            **dict.fromkeys((*decided, "delta_p", "score", "headline", "claim")),
            **(decision if decision and not error else {}),
            "status": "failed" if error else "decided" if decision else "undecided",
            "reason": error,
            "narrowed": any(answer.narrowed for answer in answers),
            "answers": tuple(answers),
        }
    )
