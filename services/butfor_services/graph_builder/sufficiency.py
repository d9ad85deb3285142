"""Records on a graph which events had causes that were each enough, or a backup."""

import re
from collections.abc import Sequence

from butfor_shared.excerpts import overlap, sentence_around
from butfor_shared.messages import Event, Graph, Verdict

EACH_ENOUGH = re.compile(
    r"\b(?:either|each|any one)\b[^.]{0,80}?\b(?:"
    r"(?:would have been|was|were) (?:\w+ ){0,3}?(?:enough|sufficient)\b|would have sufficed"
    r"|(?:alone|on its own|by itself),? would have)",
    re.IGNORECASE,
)
DENIED = re.compile(r"\b(?:not|neither|nor|never|harmless)\b|n['’]t\b", re.IGNORECASE)


def record_backups(graph: Graph, verdicts: Sequence[Verdict]) -> Graph:
    """From `actual-cause`. A backup that is linked to the effect too was a cause of it as well."""
    found = [verdict for verdict in verdicts if verdict.causal and verdict.backups]
    if not found:
        return graph
    events = {event.id: event for event in graph.events}
    for verdict in found:
        effect = events[str(verdict.effect)]
        causes = {link.cause for link in graph.links if link.effect == effect.id}
        named = [
            event.id
            for event in graph.events
            if event.id not in {verdict.cause, effect.id}
            and any(overlap(event.span, span) >= 0.5 for span in verdict.backups)
        ]
        if causes.isdisjoint(named):
            backups = tuple(dict.fromkeys([*effect.backups, *named]))
            events[effect.id] = effect.model_copy(update={"backups": backups})
        else:
            events[effect.id] = effect.model_copy(update={"needs": "any"})
    return graph.model_copy(update={"events": list(events.values())})


def record_what_text_says(graph: Graph, text: str) -> Graph:
    """Where a report says "either alone would have", it means the nearest causes that meet."""
    if any(event.needs for event in graph.events) or not graph.has_roles:
        return graph
    causes = {e.id: [x for x in graph.links if x.effect == e.id] for e in graph.events}
    meeting = [event for event in graph.events if len(causes[event.id]) > 1]

    def distance(event: Event, place: int) -> float:
        spans = [link.cause_span for link in causes[event.id]]
        return sum(abs(place - start) for start, _ in spans) / len(spans)

    places = _places_of_each_enough(text) if meeting else []
    marked = {min(meeting, key=lambda event: distance(event, place)).id for place in places}
    events = [e.model_copy(update={"needs": "any"}) if e.id in marked else e for e in graph.events]
    return graph.model_copy(update={"events": events})


def _places_of_each_enough(text: str) -> list[int]:
    places = []
    for found in EACH_ENOUGH.finditer(text):
        _, end = sentence_around(text, found.span())
        if not DENIED.search(text, found.start(), end):
            places.append(found.start())
    return places
