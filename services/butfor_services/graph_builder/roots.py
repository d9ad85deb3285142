"""Chooses at most three root causes, none of which follows from another."""

from collections import Counter
from collections.abc import Collection, Iterable

from networkx import DiGraph, ancestors, descendants

from butfor_shared.messages import Event, Link
from butfor_shared.messages.graphs import MOST_ROOT_CAUSES


def stated_root_causes(
    events: list[Event], links: list[Link], refuted: Collection[str]
) -> list[str]:
    """Of a raw report: those that its reading established, unless the judge refuted them."""
    stated = [event for event in events if event.is_root_cause]
    stated.sort(key=lambda event: -(event.probability or 0))
    return _unrelated((event.id for event in stated if event.id not in refuted), links)


def sources_of(links: list[Link]) -> list[str]:
    """Of given events: those that least leads to, and among those, from which most follows."""
    explained: dict[str, float] = {}
    influence = Counter[str]()
    for link in links:
        explained[link.effect] = max(explained.get(link.effect, 0), link.strength)
        influence[link.cause] += 1
    ranked = sorted(influence, key=lambda cause: (explained.get(cause, 0), -influence[cause]))
    return _unrelated(ranked, links) if len(ranked) > 1 else ranked


def _unrelated(ranked: Iterable[str], links: list[Link]) -> list[str]:
    graph: DiGraph[str] = DiGraph((link.cause, link.effect) for link in links)
    roots: list[str] = []
    related: set[str] = set()
    for event in ranked:
        if event not in related and len(roots) < MOST_ROOT_CAUSES:
            roots.append(event)
            if event in graph:
                related |= ancestors(graph, event) | descendants(graph, event)
    return roots
