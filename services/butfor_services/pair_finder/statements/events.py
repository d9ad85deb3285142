"""From a reading to events: retellings merged, each with its role, and the root causes chosen."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from butfor_services.pair_finder.statements.heads import ROLES
from butfor_services.pair_finder.statements.quotes import has_a_readable_quote
from butfor_services.pair_finder.statements.reading import Reading
from butfor_services.pair_finder.statements.retellings import group_retellings
from butfor_shared.messages import Role
from butfor_shared.messages.documents import AFTERMATH, CAUSES

ESTABLISHED = 0.5
"""A root cause is named if the report is at least this likely to establish one."""
FURTHER_ROOT = 0.35
"""A second one is named if it has this share of the chances, and so rivals the first."""
MOST_STATEMENTS = 80
"""Of causes and impacts. A longer report keeps its likeliest."""
MOST_IMPACTS, MOST_BETWEEN = 3, 7
SURE, LIKELY, POSSIBLE = 0.6, 0.5, 0.2
"""Probabilities of a statement's role."""
LEAST_CHANCE = 0.1
"""A statement that is this likely to be the root cause is kept, whatever its role."""
BETWEEN: tuple[Role, ...] = ("trigger", "contributing", "step")


@dataclass(eq=False)
class ReadEvent:
    """An event, as the statements that tell of it. The first reads best."""

    statements: list[int]
    role: Role
    suspected: bool = False
    probability: float = 0
    """That it is a root cause."""


def causes_and_impacts(reading: Reading, chain: list[int]) -> list[ReadEvent]:
    """`chain` holds the statements that the layout shows to be causes, the deepest last."""
    events = merge_retellings(reading, chain)
    if chain:
        _name_answers(reading, events, chain)
    elif reading.chances.sum() >= ESTABLISHED:
        _name_root_causes(reading, events)
    else:
        _name_suspects(reading, events)
    _ensure_impact(reading, events)
    return _surest(reading, events, chain)


def merge_retellings(reading: Reading, chain: list[int]) -> list[ReadEvent]:
    among = worth_keeping(reading, chain)
    if not among:
        return []
    same = expit(reading.pairs(among).same)
    # Each answer of a chain is an event of its own, and only the first may be the impact.
    # Nor does one sentence tell an event twice.
    in_chain, is_deeper = np.isin(among, chain), np.isin(among, chain[1:])
    is_harm = reading.probability("impact")[among] > LIKELY
    apart = np.outer(in_chain, in_chain) | np.outer(is_deeper, is_harm)
    sentences = np.array([reading.clauses[statement].sentence for statement in among])
    apart |= sentences[:, None] == sentences
    same[apart | apart.T] = -(len(among) ** 2)
    groups = [[among[row] for row in rows] for rows in group_retellings(same)]
    return [_as_event(reading, group) for group in groups]


def responses_and_actions(reading: Reading, others: list[ReadEvent]) -> list[ReadEvent]:
    taken = {reading.clauses[s].sentence for event in others for s in event.statements}
    return [
        ReadEvent([statement], role)
        for role in AFTERMATH
        for statement in np.flatnonzero(reading.probability(role) > SURE).tolist()
        if reading.clauses[statement].sentence not in taken and reading.reads_alone(statement)
    ]


def root_odds(reading: Reading, statements: list[int]) -> float:
    """The log odds that one of them is the root cause."""
    return float(logit(reading.chances[statements].sum().clip(1e-4, 1 - 1e-4)))


def _surest(reading: Reading, events: list[ReadEvent], chain: list[int]) -> list[ReadEvent]:
    """A graph that an analyst can take in: the root causes, and the surest of the rest."""
    happened = reading.probability(*CAUSES, "impact")
    ranked = sorted(events, key=lambda event: -happened[event.statements].sum())
    impacts = [event for event in ranked if event.role == "impact"]
    readable = [event for event in ranked if has_a_readable_quote(reading, event.statements[0])]
    impacts = [event for event in impacts if event in readable] or impacts[:1]
    between = [
        event
        for event in readable
        if event.role in BETWEEN and happened[event.statements].max() > SURE
    ]
    kept = [*impacts[:MOST_IMPACTS], *between[:MOST_BETWEEN]]
    return [
        event
        for event in events
        if event in kept
        or event.role == "root-cause"
        or not set(chain).isdisjoint(event.statements)
    ]


def worth_keeping(reading: Reading, chain: list[int]) -> list[int]:
    as_root = reading.chances * LIKELY / LEAST_CHANCE
    worth = np.maximum(reading.probability(*CAUSES, "impact"), as_root)
    worth[[reading.is_question(statement) for statement in range(len(worth))]] = 0
    likeliest = (-worth).argsort(kind="stable")[:MOST_STATEMENTS].tolist()
    kept = {statement for statement in likeliest if worth[statement] > LIKELY}
    surest = [reading.chances.argmax(), reading.probability("impact").argmax()]
    kept |= {int(statement) for statement in surest if worth[statement] > POSSIBLE}
    return sorted(kept.union(chain))


def _as_event(reading: Reading, statements: list[int]) -> ReadEvent:
    """Which are the root causes is decided later, over the whole report."""
    shares = dict(zip(ROLES, reading.roles[statements].mean(axis=0), strict=True))
    is_impact = shares["impact"] > sum(shares[role] for role in CAUSES)
    role: Role = "impact" if is_impact else max(BETWEEN, key=lambda role: shares[role])
    fitting = reading.probability("impact") if is_impact else reading.probability(*CAUSES)
    ranked = sorted(statements, key=lambda s: (not reading.reads_alone(s), -fitting[s]))
    suspected = not is_impact and bool(reading.scores.suspected[statements].mean() > 0)
    probability = reading.heads.certainty(root_odds(reading, statements))
    return ReadEvent(ranked, role, suspected, probability)


def _name_root_causes(reading: Reading, events: list[ReadEvent]) -> None:
    ranked = sorted(events, key=lambda event: -event.probability)
    for event in ranked:
        is_rival = reading.chances[event.statements].sum() >= FURTHER_ROOT
        if event is ranked[0] or (is_rival and not event.suspected):
            _make_root(reading, event, suspected=all(map(reading.is_hedged, event.statements)))


def _name_answers(reading: Reading, events: list[ReadEvent], chain: list[int]) -> None:
    """The layout names the root cause, which is thus as likely as the report's having one."""
    event_of = {statement: event for event in events for statement in event.statements}
    for answer in chain[1:]:
        event_of[answer].role = "step"
    event = event_of[chain[-1]]
    event.probability = reading.heads.certainty(root_odds(reading, list(event_of)))
    _make_root(reading, event, suspected=False)


def _name_suspects(reading: Reading, events: list[ReadEvent]) -> None:
    for event in events:
        if event.suspected and reading.probability("root-cause")[event.statements].max() > POSSIBLE:
            _make_root(reading, event, suspected=True)


def _make_root(reading: Reading, event: ReadEvent, *, suspected: bool) -> None:
    event.role, event.suspected = "root-cause", suspected
    event.statements.sort(key=lambda s: (not has_a_readable_quote(reading, s), -reading.chances[s]))


def _ensure_impact(reading: Reading, events: list[ReadEvent]) -> None:
    """In a short text, the last step is often all the harm there is."""
    others = [event for event in events if event.role != "root-cause"]
    if others and len(events) > 1 and all(event.role != "impact" for event in others):
        harm = reading.probability("impact")
        max(others, key=lambda event: harm[event.statements].max()).role = "impact"
