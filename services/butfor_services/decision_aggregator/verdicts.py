"""Writes up a judge's decision, or why it has none."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from butfor_services.decision_aggregator.calibrated import combine, hear
from butfor_services.decision_aggregator.illusions import decide_headline, decide_scenario
from butfor_services.decision_aggregator.rules import decide
from butfor_services.decision_aggregator.unreadable import could_be
from butfor_shared.ids import digest
from butfor_shared.messages import Abstract, Answer, EventPair, Item, Rule, Scenario, Verdict
from butfor_shared.methods import Judge, questions

Answers = dict[tuple[str, str, str], Answer]
UNCHANGED = Rule()


def give_verdict(item: Item, judge: Judge, evidence: Answers) -> Verdict:
    asked = questions(item, judge.method)
    answers = [evidence[judge.variant, q, model] for q in asked for model in judge.models]
    if errors := [answer.error for answer in answers if answer.error]:
        outcome: dict[str, Any] = {"status": "failed", "reason": errors[0]}
    elif decision := _decide(item, judge, answers):
        doubt = could_be(judge.method, answers, decision, partial(_decide, item, judge))
        outcome = {"status": "decided", "could_be": doubt, **decision}
    else:
        outcome = {"status": "undecided", "reason": _why_undecided(item, answers)}
    return Verdict(
        id=digest(item.id, *judge),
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
        **_describe(item.subject),
        **outcome,
    )


def _describe(subject: EventPair | Scenario | Abstract) -> dict[str, Any]:
    if isinstance(subject, EventPair):
        return _describe_pair(subject)
    return subject.model_dump(include={"label", "truth"})


def _decide(item: Item, judge: Judge, answers: Sequence[Answer]) -> dict[str, Any] | None:
    if isinstance(item.subject, EventPair):
        return _decide_pair(item, item.subject, judge, answers)
    if isinstance(item.subject, Scenario):
        return decide_scenario(judge.method, answers, item.sweep.samples, judge.trial)
    return decide_headline(answers[0].values[0])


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
        "a_span": (pair.a.start, pair.a.end),
        "b_span": (pair.b.start, pair.b.end),
        "distance": pair.distance,
        "label": pair.label,
        "label_cause": pair.label_cause,
    }


def _decide_pair(
    item: Item, pair: EventPair, judge: Judge, answers: Sequence[Answer]
) -> dict[str, Any] | None:
    samples = item.sweep.samples
    if judge.method in {"encoder", "calibrated"}:
        rule = item.sweep.calibration.rule if judge.method == "calibrated" else UNCHANGED
        a_first, testimony = pair.in_text_order[0] is pair.a, hear(answers, samples, judge.trial)
        scores = pair.scores
        decision = combine(rule, scores, pair.distance, a_first, testimony) if scores else None
    else:
        decision = decide(judge.method, answers, samples, judge.trial)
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
