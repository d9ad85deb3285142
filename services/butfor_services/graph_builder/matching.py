"""Finds the event that a user means by a few words of their own."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from butfor_shared.errors import BadInput
from butfor_shared.meaning import embed
from butfor_shared.messages import Event, Graph
from butfor_shared.messages.documents import AFTERMATH
from butfor_shared.words import share_found, stems

ALIKE, ALIKE_FOR_AFTERMATH = 0.55, 0.7
"""The least cosine at which words fit an event without all being in it."""
WORDS_WEIGHT, MARGIN = 0.3, 0.15
SHORTEST_PREFIX, MOST_COMPARED, MOST_LISTED = 4, 200, 20


class Match(NamedTuple):
    graph: Graph
    text: str
    event: Event

    @property
    def label(self) -> str:
        return self.graph.labels[self.event.id]


def find_event(words: str, documents: Iterable[tuple[Graph, str]]) -> Match:
    """An event's id will do too. Unless one fits clearly best, BadInput lists the candidates."""
    every = [Match(graph, text, event) for graph, text in documents for event in graph.events]
    if not every:
        raise BadInput("no events were found in this text, so there is nothing to ask about")
    wanted = stems(words)
    found = [
        match
        for match in every
        if words.strip() == match.event.id or (wanted and wanted == stems(match.label))
    ]
    if not found:
        found, nearest = _by_meaning(words, every)
        if not found:
            raise _candidates(f"{words!r} fits no event", nearest)
    if len(found) > 1:
        raise _candidates(f"{words!r} fits {len(found)} events", found)
    return found[0]


def _by_meaning(words: str, every: list[Match]) -> tuple[list[Match], list[Match]]:
    """Those that fit about equally well, and all of them with the nearest first."""
    wanted = stems(words)
    compared = sorted(every, key=lambda match: -_share_told(wanted, match))[:MOST_COMPARED]
    vectors = embed([words, *(match.label for match in compared)])
    ranked = []
    for match, cosine in zip(compared, (vectors[1:] @ vectors[0]).tolist(), strict=True):
        share = _share_told(wanted, match)
        if match.event.role in AFTERMATH:
            # "We reverted the change" has all the words of "the change", which means another event.
            fits = cosine >= ALIKE_FOR_AFTERMATH or share_found(stems(match.label), wanted) >= 0.5
        else:
            fits = cosine >= ALIKE or share == 1
        ranked.append((cosine + WORDS_WEIGHT * share, fits, match))
    ranked.sort(key=lambda row: -row[0])
    fitting = [(score, match) for score, fits, match in ranked if fits]
    best = [match for score, match in fitting if score > fitting[0][0] - MARGIN]
    return best, [match for _, _, match in ranked]


def _share_told(wanted: frozenset[str], match: Match) -> float:
    """The share of the wanted stems that are in the event's label or its quotes."""
    quotes = (match.text[start:end] for start, end in match.event.spans)
    told = stems(" ".join([match.label, *quotes]))
    return sum(any(_is_alike(a, b) for b in told) for a in wanted) / max(1, len(wanted))


def _is_alike(first: str, second: str) -> bool:
    """So that "cert" finds "certificate"."""
    shorter, longer = sorted((first, second), key=len)
    return shorter == longer or (len(shorter) >= SHORTEST_PREFIX and longer.startswith(shorter))


def _candidates(problem: str, matches: Sequence[Match]) -> BadInput:
    several = len({match.graph.id for match in matches}) > 1
    advice = "use the words or the id of one" + (", with --document" if several else "")
    lines = [f"  {m.graph.id}, {m.event.id}: {m.label}" for m in matches[:MOST_LISTED]]
    if len(matches) > MOST_LISTED:
        lines.append(f"  and {len(matches) - MOST_LISTED} more")
    return BadInput("\n".join([f"{problem}; {advice}:", *lines]))
