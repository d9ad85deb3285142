"""The `actual-cause` method: the paper's rule, asked again with the backups held fixed."""

import json
from collections.abc import Sequence

from butfor_services.decision_aggregator.quotes import align
from butfor_services.decision_aggregator.rules import Decision, decide, potential_outcomes
from butfor_services.decision_aggregator.tally import pool
from butfor_shared.excerpts import overlap
from butfor_shared.messages import Answer, EventPair, Item
from butfor_shared.messages.proposals import FollowUp, Story
from butfor_shared.methods import Judge
from butfor_shared.sentences import Span
from butfor_shared.words import stems

MOST_BACKUPS = 4


def backup_questions(item: Item, judge: Judge, answers: Sequence[Answer]) -> list[FollowUp]:
    """Where A caused B and B would still have happened: what else, and then what without that?"""
    plain = decide("potential-outcomes", answers, item.sweep.samples, judge.trial)
    if plain is None or plain.causal or (plain.p_factual or 0) <= 0.5:
        return []
    what_else = FollowUp(question="backup", variant=judge.variant, models=judge.models)
    held = tuple(" ".join(item.text[start:end].split()) for start, end in _backups(item, answers))
    again = what_else.model_copy(update={"question": "held-counterfactual", "held": held})
    return [what_else, again] if held else [what_else]


def actual_cause(item: Item, judge: Judge, answers: Sequence[Answer]) -> Decision | None:
    """If the text has no backup, the paper's verdict stands. None if an answer is unreadable."""
    samples, trial = item.sweep.samples, judge.trial
    plain = decide("potential-outcomes", answers, samples, trial)
    asked = backup_questions(item, judge, answers)
    if plain is None or not asked:
        return plain
    if len(asked) == 1:
        is_readable = any(a.values[0] for a in answers if a.question == asked[0].name)
        return plain if is_readable else None
    factual = pool((a for a in answers if a.question == "factual"), samples, trial)
    held = pool((a for a in answers if a.question == asked[1].name), samples, trial)
    if factual is None or held is None:
        return None
    return potential_outcomes(factual, held)._replace(
        p_counterfactual=plain.p_counterfactual, p_held=held.share, backups=_backups(item, answers)
    )


def _backups(item: Item, answers: Sequence[Answer]) -> tuple[Span, ...]:
    """Those that any model names, that the text has, and that are more than A or B over again."""
    subject = item.subject
    assert isinstance(subject, EventPair | Story)
    if isinstance(subject, Story):
        asked_about = stems(f"{subject.cause} {subject.outcome}")
    else:
        asked_about = stems(f"{subject.a_text} {subject.b_text}")
    found: list[Span] = []
    for quote in (q for a in answers if a.question.startswith("backup ") for q in _quotes(a)):
        span = align(quote, item.text)
        is_new = span and not any(overlap(span, other) > 0.5 for other in found)
        if span and is_new and not stems(item.text[slice(*span)]) <= asked_about:
            found.append(span)
    return tuple(sorted(found))


def _quotes(answer: Answer) -> list[str]:
    reply = answer.values[0]
    quotes = json.loads(reply).get("backups") if isinstance(reply, str) else None
    listed = quotes[:MOST_BACKUPS] if isinstance(quotes, list) else []
    return [quote for quote in listed if isinstance(quote, str)]
