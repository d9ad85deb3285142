"""Chooses the pairs of events that may be direct steps."""

from collections.abc import Iterator
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from butfor_services.pair_finder.statements.events import ReadEvent
from butfor_services.pair_finder.statements.reading import Reading
from butfor_shared.messages.documents import CAUSES

THRESHOLD, NEARBY_THRESHOLD = 0.78, 0.4
"""The probability above which a link is drawn, and one that is told within two sentences."""
IMPLIED = 0.001
"""The same for a link that the roles or the layout already imply."""


class Step(NamedTuple):
    """The ends are places among the events, and the evidence two of their statements."""

    cause: int
    effect: int
    evidence: tuple[int, int]
    direct: float
    probability: float
    threshold: float


Steps = dict[tuple[int, int], Step]


def likely_steps(reading: Reading, events: list[ReadEvent], chain: list[int]) -> list[Step]:
    """One for each pair of events at most. `chain` is that of the layout, the deepest last."""
    if len(events) < 2:
        return []
    steps = {(step.cause, step.effect): step for step in _all_steps(reading, events)}
    chosen = [step for place in range(len(events)) for step in _onward(events, steps, place)]
    chosen += _told_in_turn(reading, events, steps)
    by_pair = {_ends(step): step for step in sorted(chosen, key=_precedence)}
    if not chain:
        return sorted(by_pair.values())

    event_of = {statement: n for n, event in enumerate(events) for statement in event.statements}
    answers = [event_of[statement] for statement in chain]
    certainty = events[answers[-1]].probability
    by_pair = {ends: step for ends, step in by_pair.items() if not ends <= set(answers)}
    shown = [
        steps[event_of[cause], event_of[effect]]._replace(evidence=(cause, effect))
        for effect, cause in pairwise(chain)
    ]
    shown += _to_impact(events, steps, answers[0]) if events[answers[0]].role != "impact" else []
    by_pair |= {_ends(step): _implied(step, certainty) for step in shown}
    return sorted(by_pair.values())


def _all_steps(reading: Reading, events: list[ReadEvent]) -> Iterator[Step]:
    statements = [statement for event in events for statement in event.statements]
    row_of = {statement: row for row, statement in enumerate(statements)}
    scores = reading.pairs(statements)
    direct, leads_to = expit(scores.direct), expit(scores.leads_to)
    happened = reading.probability(*CAUSES, "impact")
    for (a, cause), (b, effect) in permutations(enumerate(events), 2):
        block = np.ix_(
            [row_of[s] for s in cause.statements], [row_of[s] for s in effect.statements]
        )
        first, second = divmod(int(direct[block].argmax()), len(effect.statements))
        evidence = cause.statements[first], effect.statements[second]
        # The head takes both ends for events, of which the reading may be less than sure.
        both_are = (happened[cause.statements].max() * happened[effect.statements].max()) ** 0.5
        follows = max(leads_to[block].mean(), direct[block].max())  # A direct step leads there too.
        probability = round(float(both_are * follows), 3)
        here, there = (reading.clauses[statement].sentence for statement in evidence)
        threshold = NEARBY_THRESHOLD if abs(here - there) <= 1 else THRESHOLD
        yield Step(a, b, evidence, float(direct[block].max()), probability, threshold)


def _onward(events: list[ReadEvent], steps: Steps, cause: int) -> list[Step]:
    """An event's likeliest direct effects, and its likeliest impact in case they lead nowhere."""
    onward = [steps[cause, n] for n in range(len(events)) if _may_follow(events[cause], events[n])]
    if not onward:
        return []
    onward.sort(key=lambda step: -step.direct)
    # The head leans to impacts, so the likeliest step short of one is judged too.
    short = [step for step in onward if events[step.effect].role != "impact"]
    to_impact = _to_impact(events, steps, cause)
    if events[cause].role == "root-cause":
        to_impact = [_implied(step, events[cause].probability) for step in to_impact]
    return [*onward[:1], *short[:1], *to_impact]


def _told_in_turn(reading: Reading, events: list[ReadEvent], steps: Steps) -> Iterator[Step]:
    """A chain is mostly told in order, so the next event in a paragraph is judged too."""
    told = sorted((s, place) for place, event in enumerate(events) for s in event.statements)
    for (first, cause), (second, effect) in pairwise(told):
        here, there = reading.clauses[first].sentence, reading.clauses[second].sentence
        is_next = there == here or (there == here + 1 and not reading.sentences[there].opens_line)
        if is_next and _may_follow(events[cause], events[effect]):
            step = steps[cause, effect]
            if step.probability > steps[effect, cause].probability:
                yield step._replace(evidence=(first, second), threshold=NEARBY_THRESHOLD)


def _to_impact(events: list[ReadEvent], steps: Steps, cause: int) -> list[Step]:
    onward = [steps[cause, n] for n, event in enumerate(events) if event.role == "impact"]
    return sorted(onward, key=lambda step: -step.probability)[:1]


def _implied(step: Step, certainty: float) -> Step:
    """It holds if the root cause is right, so it is at least as likely as that."""
    return step._replace(probability=max(step.probability, round(certainty, 3)), threshold=IMPLIED)


def _may_follow(cause: ReadEvent, effect: ReadEvent) -> bool:
    """A lesser root cause may turn out to follow from a likelier one.

    What is only suspected is shown apart, and a link between two impacts is seldom right.
    """
    if cause is effect or cause.suspected or cause.role == "impact":
        return False
    if effect.role == "root-cause":
        return cause.role == "root-cause" and cause.probability > effect.probability
    return True


def _ends(step: Step) -> frozenset[int]:
    return frozenset((step.cause, step.effect))


def _precedence(step: Step) -> tuple[bool, float]:
    return step.threshold == IMPLIED, step.probability - step.threshold
