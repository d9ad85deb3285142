"""A document's pairs, and the items that they become."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from butfor_shared.ids import digest
from butfor_shared.messages import Document, Event, EventPair, Item, Pair, Scores, Sweep
from butfor_shared.messages.sweeps import NEED_NO_MODEL

NEIGHBOURS = 200
"""An event is paired with this many of those after it, so pairs grow in step with the text."""


class Candidate(NamedTuple):
    a: Event
    b: Event
    given: Pair | None = None
    scores: Scores | None = None


class Found(NamedTuple):
    pairs: Sequence[Candidate]
    events: tuple[Event, ...] = ()
    """Those that were detected."""
    note: str | None = None


def given_pairs(document: Document) -> list[Candidate]:
    events = sorted(document.events or (), key=lambda event: (event.start, event.end))
    if document.pairs is None:
        return [
            Candidate(a, b) for i, a in enumerate(events, 1) for b in events[i : i + NEIGHBOURS]
        ]
    by_id = {event.id: event for event in events}
    return [Candidate(by_id[pair.a], by_id[pair.b], pair) for pair in document.pairs]


def part_id(document: Document, sweep: Sweep) -> str:
    """A published document that comes again with other `meta` is the same work."""
    if document.sweep is None:
        return digest(sweep.id, document.id, document.version)
    return digest(
        sweep.id, document.model_dump_json(exclude={"sweep", "done", "known", "published"})
    )


def to_items(document: Document, found: Found, sweep: Sweep, part: str) -> Iterator[Item]:
    text, content = document.text, digest(document.task, document.id, document.text)
    if sweep.calibration.held_out:
        rule = {"rule": sweep.calibration.rule_for(document.group), "held_out": ()}
        sweep = sweep.model_copy(update={"calibration": sweep.calibration.model_copy(update=rule)})
    always_asks = not NEED_NO_MODEL.issuperset(sweep.methods)
    version, known = document.version, document.known or {}
    for place, (a, b, given, scores) in enumerate(found.pairs):
        yield Item(
            id=digest(part, a.id, b.id),
            case=digest(content, a.start, a.end, b.start, b.end),
            sweep=sweep,
            task=document.task,
            text=text if always_asks or (scores and scores.ask) else "",
            subject=EventPair(
                document=document.id,
                version=version,
                a=a,
                b=b,
                a_text=text[a.start : a.end],
                b_text=text[b.start : b.end],
                distance=distance(text, a, b),
                label=given and given.label,
                label_cause=given and given.cause,
                scores=scores,
                note=found.note,
            ),
            position=(document.position, place),
            slices=given.slices if given else {},
            group=document.group,
            meta=document.meta,
            known=known.get(place, ()),
        )


def distance(text: str, a: Event, b: Event) -> int:
    """In words, counted by the spaces between the events' starts."""
    return text.count(" ", *sorted((a.start, b.start)))
