"""From a reading to events: retellings merged, each with its role, and the root causes chosen."""

from dataclasses import dataclass

import numpy as np

from butfor_services.pair_finder.statements.heads import CAUSES, ROLES
from butfor_services.pair_finder.statements.reading import Reading, sigmoid
from butfor_services.pair_finder.statements.retellings import group_retellings
from butfor_shared.messages import Role

ESTABLISHED = 0.4
"""A root cause is named if the report is at least this likely to establish one."""
FURTHER_ROOT = 0.55
"""A second or third one is named if it is at least this likely to be right."""
MOST_STATEMENTS = 80
"""Of causes and impacts. A longer report keeps its likeliest."""
MOST_IMPACTS, MOST_BETWEEN, SURE = 3, 7, 0.6
BETWEEN: tuple[Role, ...] = ("trigger", "contributing", "step")


@dataclass(eq=False)
class Told:
    """An event, as the statements that tell of it. The first reads best."""

    statements: list[int]
    role: Role
    suspected: bool = False
    probability: float = 0
    """That it is a root cause."""


def causes_and_impacts(reading: Reading, chain: list[int]) -> list[Told]:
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


def merge_retellings(reading: Reading, chain: list[int]) -> list[Told]:
    among = worth_keeping(reading, chain)
    if not among:
        return []
    same = sigmoid(reading.pairs(among).same)
    # Each answer of a chain is an event of its own, and only the first may be the impact.
    # Nor does one sentence tell an event twice.
    in_chain, is_deeper = np.isin(among, chain), np.isin(among, chain[1:])
    is_harm = reading.probability("impact")[among] > 0.5
    apart = np.outer(in_chain, in_chain) | np.outer(is_deeper, is_harm)
    sentences = np.array([reading.clauses[statement].sentence for statement in among])
    apart |= sentences[:, None] == sentences
    same[apart | apart.T] = -(len(among) ** 2)
    groups = [[among[row] for row in rows] for rows in group_retellings(same)]
    return [_as_event(reading, group) for group in groups]


def responses_and_actions(reading: Reading, others: list[Told]) -> list[Told]:
    taken = {reading.clauses[s].sentence for event in others for s in event.statements}
    roles: tuple[Role, ...] = ("response", "action")
    return [
        Told([statement], role)
        for role in roles
        for statement in np.flatnonzero(reading.probability(role) > 0.6).tolist()
        if reading.clauses[statement].sentence not in taken and reading.reads_alone(statement)
    ]


def root_features(reading: Reading, statements: list[int]) -> list[float]:
    """What a root cause's probability is fitted on: two log odds."""
    shares = (
        reading.chances[statements].sum(),
        reading.probability("root-cause")[statements].max(),
    )
    return [float(np.log((share + 1e-4) / (1 - share + 1e-4))) for share in shares]


def _surest(reading: Reading, events: list[Told], chain: list[int]) -> list[Told]:
    """A graph that an analyst can take in: the root causes, and the surest of the rest."""
    happened = reading.probability(*CAUSES, "impact")
    ranked = sorted(events, key=lambda event: -happened[event.statements].sum())
    impacts = [event for event in ranked if event.role == "impact"]
    readable = [event for event in impacts if reading.reads_alone(event.statements[0])]
    impacts = readable or impacts[:1]
    between = [
        event
        for event in ranked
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
    worth = np.maximum(reading.probability(*CAUSES, "impact"), 5 * reading.chances)
    worth[[reading.is_question(statement) for statement in range(len(worth))]] = 0
    likeliest = (-worth).argsort(kind="stable")[:MOST_STATEMENTS].tolist()
    kept = {statement for statement in likeliest if worth[statement] > 0.5}
    surest = [reading.chances.argmax(), reading.probability("impact").argmax()]
    kept |= {int(statement) for statement in surest if worth[statement] > 0.2}
    return sorted(kept.union(chain))


def _as_event(reading: Reading, statements: list[int]) -> Told:
    """Which are the root causes is decided later, over the whole report."""
    shares = dict(zip(ROLES, reading.roles[statements].mean(axis=0), strict=True))
    is_impact = shares["impact"] > sum(shares[role] for role in CAUSES)
    role: Role = "impact" if is_impact else max(BETWEEN, key=lambda role: shares[role])
    fitting = reading.probability("impact") if is_impact else reading.probability(*CAUSES)
    ranked = sorted(statements, key=lambda s: (not reading.reads_alone(s), -fitting[s]))
    suspected = not is_impact and bool(reading.scores.suspected[statements].mean() > 0)
    probability = reading.heads.certainty(root_features(reading, statements))
    return Told(ranked, role, suspected, probability)


def _name_root_causes(reading: Reading, events: list[Told]) -> None:
    ranked = sorted(events, key=lambda event: -event.probability)
    for event in ranked:
        if event is ranked[0] or (event.probability >= FURTHER_ROOT and not event.suspected):
            _make_root(reading, event, suspected=False)


def _name_answers(reading: Reading, events: list[Told], chain: list[int]) -> None:
    """The layout names the root cause, which is thus as likely as the report's having one."""
    event_of = {statement: event for event in events for statement in event.statements}
    for answer in chain[1:]:
        event_of[answer].role = "step"
    event = event_of[chain[-1]]
    event.probability = reading.heads.certainty(root_features(reading, list(event_of)))
    _make_root(reading, event, suspected=False)


def _name_suspects(reading: Reading, events: list[Told]) -> None:
    for event in events:
        if event.suspected and reading.probability("root-cause")[event.statements].max() > 0.3:
            _make_root(reading, event, suspected=True)


def _make_root(reading: Reading, event: Told, *, suspected: bool) -> None:
    event.role, event.suspected = "root-cause", suspected
    event.statements.sort(key=lambda s: (not reading.reads_alone(s), -reading.chances[s]))


def _ensure_impact(reading: Reading, events: list[Told]) -> None:
    """In a short text, the last step is often all the harm there is."""
    others = [event for event in events if event.role != "root-cause"]
    if others and len(events) > 1 and all(event.role != "impact" for event in others):
        harm = reading.probability("impact")
        max(others, key=lambda event: harm[event.statements].max()).role = "impact"
