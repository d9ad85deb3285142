"""Finds the event that a user means by a few words of their own."""

from collections.abc import Iterable
from typing import NamedTuple

from butfor_shared.errors import BadInput
from butfor_shared.messages import Event, Graph
from butfor_shared.words import stems

LEAST_SHARE, SHORTEST_PREFIX, MOST_LISTED = 0.5, 4, 20
AFTERMATH = {"response", "action"}


class Match(NamedTuple):
    graph: Graph
    text: str
    event: Event

    def describe(self) -> str:
        return f"  {self.graph.id}, {self.event.id}: {self.graph.labels[self.event.id]}"


def find_event(words: str, documents: Iterable[tuple[Graph, str]]) -> Match:
    """An event's id will do too. If none fits best, BadInput lists the candidates."""
    every = [Match(graph, text, event) for graph, text in documents for event in graph.events]
    if not every:
        raise BadInput("no events were found in this text, so there is nothing to ask about")
    fits = [_fit(words, match) for match in every]
    best = max(fits)
    if best[0] >= LEAST_SHARE:
        found = [match for match, fit in zip(every, fits, strict=True) if fit == best]
        if len(found) == 1:
            return found[0]
        problem = f"{words!r} fits {len(found)} events"
    else:
        found = sorted(every, key=lambda match: match.event.role in AFTERMATH)
        problem = f"{words!r} fits no event"
    several = len({match.graph.id for match in found}) > 1
    advice = "use the words or the id of one" + (", with --document" if several else "")
    listed = [match.describe() for match in found[:MOST_LISTED]]
    more = [f"  and {len(found) - MOST_LISTED} more"] if found[MOST_LISTED:] else []
    raise BadInput("\n".join([f"{problem}; {advice}:", *listed, *more]))


def _fit(words: str, match: Match) -> tuple[float, bool, bool]:
    """The share of the words that it has. In a tie, what happened outranks what was done after."""
    event, wanted = match.event, stems(words)
    label = match.graph.labels[event.id]
    if words.strip() == event.id or (wanted and wanted == stems(label)):
        return 1.0, True, True
    quotes = (match.text[start:end] for start, end in (*event.mentions, (event.start, event.end)))
    told = stems(" ".join([label, *quotes]))
    share = sum(any(_is_alike(a, b) for b in told) for a in wanted) / max(1, len(wanted))
    return share, event.role not in AFTERMATH, False


def _is_alike(first: str, second: str) -> bool:
    """So that "cert" finds "certificate"."""
    shorter, longer = sorted((first, second), key=len)
    return shorter == longer or (len(shorter) >= SHORTEST_PREFIX and longer.startswith(shorter))
