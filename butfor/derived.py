"""What a smaller ensemble, or fewer samples, would have decided from the same answers."""

from collections.abc import Iterator, Sequence

from butfor_services.decision_aggregator.rules import decide
from butfor_services.metrics.figures import Who
from butfor_services.metrics.summary import who_gave
from butfor_shared.messages import Answer, Sweep, Verdict

SAMPLE_SIZES = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50)


def derive(verdict: Verdict, sweep: Sweep) -> Iterator[tuple[Who, Verdict]]:
    """Tables 6 and Figures 6-7 of Zhao et al., for labelled pairs."""
    if verdict.method != "potential-outcomes" or verdict.label is None:
        return
    who = who_gave(verdict)
    start = verdict.trial * sweep.samples
    answers = [
        answer.model_copy(update={"values": answer.values[start:]}) if start else answer
        for answer in verdict.answers
    ]
    for left_out in who.models if len(who.models) > 1 else ():
        models = tuple(model for model in who.models if model != left_out)
        rest = [answer for answer in answers if answer.model != left_out]
        yield who._replace(models=models, source="ensemble"), _redo(verdict, rest, sweep.samples)
    for size in SAMPLE_SIZES:
        if size < sweep.samples:
            yield who._replace(source="samples", samples=size), _redo(verdict, answers, size)


def _redo(verdict: Verdict, answers: Sequence[Answer], samples: int) -> Verdict:
    failed = any(answer.error for answer in answers)
    decision = None if failed else decide(verdict.method, answers, samples)
    return verdict.model_copy(
        update={
            "status": "failed" if failed else "decided" if decision else "undecided",
            "causal": decision and decision.causal,
            "narrowed": any(answer.narrowed for answer in answers),
            "probability": None,
            "cause": None,
        }
    )
