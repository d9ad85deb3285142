"""Writes up a judge's decision, or why it has none."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from butfor_services.decision_aggregator.backups import actual_cause, backup_questions
from butfor_services.decision_aggregator.calibrated import combine, pool_two_way
from butfor_services.decision_aggregator.illusions import decide_headline, decide_scenario
from butfor_services.decision_aggregator.reports import Inquiry, decide_report, is_over_context
from butfor_services.decision_aggregator.rules import Decision, decide
from butfor_services.decision_aggregator.summaries import decide_summary, summary_questions
from butfor_services.decision_aggregator.unreadable import could_be
from butfor_shared.ids import digest
from butfor_shared.messages import Answer, EventPair, Item, Rule, Scenario, Verdict
from butfor_shared.messages.proposals import FollowUp, Report, Story
from butfor_shared.messages.summaries import Summaries
from butfor_shared.methods import Judge, first_questions, follows_up

Answers = dict[tuple[str, str, str], Answer]
UNCHANGED = Rule()


def follow_ups(item: Item, judge: Judge, evidence: Answers) -> list[FollowUp]:
    """The questions that a judge's answers call for, answered or not. A failure ends the asking."""
    if not follows_up(item, judge.method):
        return []
    answers = _answers_of(item, judge, evidence)
    if _failure(item, answers):
        return []
    if isinstance(item.subject, Report):
        return Inquiry(item.text, item.subject, judge, answers).follow_ups()
    if isinstance(item.subject, Summaries):
        return summary_questions(item.subject, judge, answers)
    return backup_questions(item, judge, answers)


def give_verdict(item: Item, judge: Judge, evidence: Answers, error: str | None = None) -> Verdict:
    answers = _answers_of(item, judge, evidence)
    if error := error or _failure(item, answers):
        outcome: dict[str, Any] = {"status": "failed", "reason": error}
    elif decision := _decide(item, judge, answers):
        doubt = could_be(judge.method, answers, decision, partial(_decide, item, judge))
        outcome = {"status": "decided", "could_be": doubt, **decision}
    else:
        outcome = {"status": "undecided", "reason": _why_undecided(item, answers)}
    return Verdict(
        id=_verdict_id(item, judge),
        sweep=item.sweep.id,
        task=item.task,
        item=item.id,
        case=item.case,
        method=judge.method,
        models=judge.models,
        variant=judge.variant,
        trial=judge.trial,
        attempt=item.sweep.attempt,
        slices=item.slices,
        narrowed=any(answer.narrowed for answer in answers),
        position=item.position,
        group=item.group,
        meta=item.meta,
        answers=tuple(answers),
        **_describe(item),
        **outcome,
    )


def _failure(item: Item, answers: Sequence[Answer]) -> str | None:
    is_report = isinstance(item.subject, Report)
    errors = (a.error for a in answers if a.error and not (is_report and is_over_context(a)))
    return next(errors, None)


def _answers_of(item: Item, judge: Judge, evidence: Answers) -> list[Answer]:
    asked = first_questions(item, judge.method)
    slots = [(judge.variant, question, model) for question in asked for model in judge.models]
    if follows_up(item, judge.method):
        slots += sorted(
            (variant, question, model)
            for variant, question, model in evidence
            if variant == judge.variant and model in judge.models and FollowUp.is_name(question)
        )
    return [evidence[slot] for slot in slots]


def _describe(item: Item) -> dict[str, Any]:
    subject = item.subject
    if isinstance(subject, EventPair):
        return _describe_pair(subject)
    if isinstance(subject, Report):
        return {"document": subject.document, "version": subject.version}
    if isinstance(subject, Story):
        texts = {"a_text": subject.cause, "b_text": subject.outcome}
        return {"document": item.case, "label": subject.label, **texts}
    return subject.model_dump(include={"label", "truth"})


def _decide(item: Item, judge: Judge, answers: Sequence[Answer]) -> dict[str, Any] | None:
    subject = item.subject
    if isinstance(subject, EventPair):
        return _decide_pair(item, subject, judge, answers)
    if isinstance(subject, Report):
        inquiry = Inquiry(item.text, subject, judge, answers)
        return decide_report(inquiry, item.sweep.categories, _verdict_id(item, judge))
    if isinstance(subject, Story):
        decision = _decide_by_asking(item, judge, answers)
        return decision._replace(cause=None)._asdict() if decision else None
    if isinstance(subject, Summaries):
        return decide_summary(subject, judge, answers, item.sweep.samples)
    if isinstance(subject, Scenario):
        return decide_scenario(judge.method, answers, item.sweep.samples, judge.trial)
    return decide_headline(answers[0].values[0])


def _decide_by_asking(item: Item, judge: Judge, answers: Sequence[Answer]) -> Decision | None:
    if judge.method == "actual-cause":
        return actual_cause(item, judge, answers)
    return decide(judge.method, answers, item.sweep.samples, judge.trial)


def _verdict_id(item: Item, judge: Judge) -> str:
    return digest(item.id, *judge)


def _describe_pair(pair: EventPair) -> dict[str, Any]:
    return {
        "document": pair.document,
        "version": pair.version,
        "a": pair.a.id,
        "b": pair.b.id,
        "a_text": pair.a_text,
        "b_text": pair.b_text,
        "a_label": pair.a.label,
        "b_label": pair.b.label,
        "scores": pair.scores,
        "a_span": pair.a.span,
        "b_span": pair.b.span,
        "distance": pair.distance,
        "label": pair.label,
        "label_cause": pair.label_cause,
    }


def _decide_pair(
    item: Item, pair: EventPair, judge: Judge, answers: Sequence[Answer]
) -> dict[str, Any] | None:
    if judge.method in {"encoder", "calibrated"}:
        rule = item.sweep.calibration.rule if judge.method == "calibrated" else UNCHANGED
        a_first = pair.in_text_order[0] is pair.a
        two_way = pool_two_way(answers, item.sweep.samples, judge.trial)
        scores = pair.scores
        decision = combine(rule, scores, pair.distance, a_first, two_way) if scores else None
    else:
        decision = _decide_by_asking(item, judge, answers)
    if decision is None:
        return None
    if decision.cause is None:
        return decision._asdict()
    first, second = pair.in_text_order
    cause, effect = (first, second) if decision.cause == "first" else (second, first)
    return decision._asdict() | {"cause": cause.id, "effect": effect.id}


def _why_undecided(item: Item, answers: Sequence[Answer]) -> str:
    if isinstance(item.subject, EventPair) and not answers:
        return item.subject.note or "the encoder gave no scores"
    if any(answer.truncated for answer in answers):
        return "the reply was cut off before its answer; raise --max-tokens"
    if any(answer.refused for answer in answers):
        return "the model refused to answer"
    if any(answer.hedged for answer in answers):
        return "the model would not commit to an answer"
    return "no readable answer"
