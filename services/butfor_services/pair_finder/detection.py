"""A raw report -> its events, and the pairs of them to judge."""

from butfor_services.pair_finder.pairs import Candidate, Found
from butfor_services.pair_finder.statements.events import (
    Told,
    causes_and_impacts,
    responses_and_actions,
)
from butfor_services.pair_finder.statements.heads import CAUSES
from butfor_services.pair_finder.statements.links import Step, addressed, likely_steps
from butfor_services.pair_finder.statements.model import load_reader
from butfor_services.pair_finder.statements.reading import Reading
from butfor_services.pair_finder.statements.whys import answers_to_whys
from butfor_shared.messages import Event, Scores, Text


def detect(document: Text) -> Found:
    """Blocks."""
    reading = load_reader().read(document.text, document.blocks)
    return findings(reading) if reading else Found([])


def findings(reading: Reading) -> Found:
    chain = answers_to_whys(reading)
    story = causes_and_impacts(reading, chain)
    aftermath = responses_and_actions(reading, story)
    in_order = sorted([*story, *aftermath], key=lambda told: min(told.statements))
    names = {told.statements[0]: f"e{number}" for number, told in enumerate(in_order, start=1)}
    events = {
        name: _event(reading, name, told)
        for name, told in zip(names.values(), in_order, strict=True)
    }
    linkable = [events[names[told.statements[0]]] for told in story]

    actions = [told for told in aftermath if told.role == "action"]
    for action, places in zip(actions, addressed(reading, story, actions), strict=True):
        name = names[action.statements[0]]
        addresses = tuple(linkable[place].id for place in places)
        events[name] = events[name].model_copy(update={"addresses": addresses})
    pairs = [_candidate(reading, linkable, step) for step in likely_steps(reading, story, chain)]
    return Found(pairs, tuple(events.values()))


def _event(reading: Reading, name: str, told: Told) -> Event:
    start, end = reading.quote(told.statements[0])
    return Event(
        id=name,
        start=start,
        end=end,
        label=reading.label(told.statements[0]),
        mentions=tuple(sorted(map(reading.quote, told.statements))),
        role=told.role,
        suspected=told.suspected,
        probability=round(told.probability, 2) if told.role in CAUSES else None,
    )


def _candidate(reading: Reading, events: list[Event], step: Step) -> Candidate:
    """Each end is placed at the mention that gives the link its evidence."""
    ends = []
    for place, statement in zip((step.cause, step.effect), step.evidence, strict=True):
        start, end = reading.quote(statement)
        ends.append(Event(id=events[place].id, start=start, end=end, label=events[place].label))
    forward = round(max(step.probability, 0.02), 3)
    return Candidate(*ends, scores=Scores(forward=forward, backward=0, threshold=step.threshold))
