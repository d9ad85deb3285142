"""Decisions on summaries: which to check, what to ask next, and what the models' answers add."""

from collections.abc import Iterable, Sequence
from typing import Any

from butfor_services.decision_aggregator.tally import pool
from butfor_shared.claims.weakening import as_suspicion
from butfor_shared.messages import Answer
from butfor_shared.messages.calibrations import logit, sigmoid
from butfor_shared.messages.proposals import FollowUp
from butfor_shared.messages.summaries import Checked, CheckedClaim, GivenSummary, Summaries
from butfor_shared.methods import Judge

MODELS_WEIGHT = 2.0
"""How far the models can move a claim's log odds. It is chosen, not fitted: they settle a claim
that the keyless check gives 12% to 88%, and can't overturn a surer one."""


def with_unchecked(subject: Summaries, answers: Iterable[Answer]) -> Summaries:
    """Notes each summary that a model wrote and the checker hasn't seen."""
    written = {value for answer in answers for value in answer.values if isinstance(value, str)}
    unchecked = sorted(written - {checked.summary for checked in subject.checked})
    return subject.model_copy(update={"unchecked": tuple(unchecked)})


def summary_questions(
    subject: Summaries, judge: Judge, answers: Sequence[Answer]
) -> list[FollowUp]:
    """Both questions about each claim of a given summary, or one rewrite of a model's own."""
    if isinstance(subject, GivenSummary):
        claims = subject.checked[0].claims if judge.models else ()
        return [question for claim in claims for question in _about(claim, judge)]
    draft = _written(subject, answers[0])
    if judge.method != "rewrite" or draft is None or not _needs_rewriting(draft):
        return []
    about = draft.summary
    return [FollowUp(question="rewrite", variant=judge.variant, models=judge.models, about=about)]


def decide_summary(
    subject: Summaries, judge: Judge, answers: Sequence[Answer], samples: int
) -> dict[str, Any] | None:
    """`causal` is whether the summary claims a cause that its source doesn't support."""
    checked: Checked | None
    if isinstance(subject, GivenSummary):
        [checked] = subject.checked
        claims = tuple(_with_answers(claim, judge, answers, samples) for claim in checked.claims)
        checked = checked.model_copy(update={"claims": claims})
    else:
        checked = _written(subject, answers[-1])
    return {"checked": checked, "causal": not checked.passed} if checked else None


def _written(subject: Summaries, answer: Answer) -> Checked | None:
    return subject.check_of(answer.values[0]) if answer.values else None


def _needs_rewriting(draft: Checked) -> bool:
    return bool(draft.faulty) or draft.root_cause_kept is False


def _about(claim: CheckedClaim, judge: Judge) -> list[FollowUp]:
    return [
        FollowUp(question=arm, variant=judge.variant, models=judge.models, about=claim.claim)
        for arm in ("factual", "counterfactual")
    ]


def _with_answers(
    claim: CheckedClaim, judge: Judge, answers: Sequence[Answer], samples: int
) -> CheckedClaim:
    """A question with no readable answer leaves the keyless finding as it is."""
    factual, counterfactual = (
        pool((a for a in answers if a.question == question.name), samples, judge.trial)
        for question in _about(claim, judge)
    )
    if factual is None or counterfactual is None:
        return claim
    move = MODELS_WEIGHT * (factual.share - counterfactual.share)
    probability = sigmoid(logit(claim.probability) + move)
    status = "supported" if probability > 0.5 else claim.likeliest_fault
    weaker = claim.weaker or as_suspicion(claim.claim)
    return claim.model_copy(
        update={
            "status": status,
            "probability": round(probability, 3),
            "weaker": weaker if status == "overstated" else None,
            "p_factual": factual.share,
            "p_counterfactual": counterfactual.share,
        }
    )
