"""Writes up a judge's decision, or why it has none."""

from collections.abc import Sequence
from typing import Any

from butfor_services.decision_aggregator.rules import decide
from butfor_shared.ids import digest
from butfor_shared.messages import Answer, EventPair, Item, Judge, Verdict
from butfor_shared.methods import PAIR_QUESTIONS

Answers = dict[tuple[str, str, str], Answer]


def give_verdict(item: Item, judge: Judge, evidence: Answers) -> Verdict:
    answers = tuple(
        evidence[judge.variant, question, model]
        for question in PAIR_QUESTIONS[judge.method]
        for model in judge.models
    )
    if error := next((answer.error for answer in answers if answer.error), None):
        outcome: dict[str, Any] = {"status": "failed", "reason": error}
    elif decision := _decide_pair(item, item.subject, judge, answers):
        outcome = {"status": "decided", **decision}
    else:
        outcome = {"status": "undecided", "reason": _why_unreadable(answers)}
    return Verdict(
        id=digest(item.id, *judge),
        sweep=item.sweep.id,
        task=item.task,
        item=item.id,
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
        answers=answers,
        **_describe(item.subject),
        **outcome,
    )


def _describe(pair: EventPair) -> dict[str, Any]:
    return {
        "document": pair.document,
        "a": pair.a.id,
        "b": pair.b.id,
        "a_text": pair.a_text,
        "b_text": pair.b_text,
        "a_span": (pair.a.start, pair.a.end),
        "b_span": (pair.b.start, pair.b.end),
        "distance": pair.distance,
        "label": pair.label,
        "label_cause": pair.label_cause,
    }


def _decide_pair(
    item: Item, pair: EventPair, judge: Judge, answers: Sequence[Answer]
) -> dict[str, Any] | None:
    decision = decide(judge.method, answers, item.sweep.samples, judge.trial)
    if decision is None:
        return None
    first, second = (event.id for event in pair.in_text_order)
    ends = {"first": (first, second), "second": (second, first), None: (None, None)}
    cause, effect = ends[decision.cause]
    return {**decision._asdict(), "cause": cause, "effect": effect}


def _why_unreadable(answers: Sequence[Answer]) -> str:
    if any(answer.truncated for answer in answers):
        return "the reply was cut off before its answer; raise --max-tokens"
    return "no readable answer"
