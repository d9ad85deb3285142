"""Links between events, and the chains that they form."""

from collections.abc import Collection, Iterable, Mapping
from math import log
from typing import NamedTuple

from pydantic import Field

from butfor_shared.messages.base import Frozen

ABOUT_AS_LIKELY = 0.75
"""A chain accounts for a link if each of its own is at least this share as likely."""


class Link(Frozen):
    cause: str
    effect: str
    probability: float | None
    cause_span: tuple[int, int] = Field(description="The mention that the verdict was about.")
    effect_span: tuple[int, int]
    verdict: str = Field(description="Its id. Empty for a link that a correction added.")

    @property
    def strength(self) -> float:
        return 1.0 if self.probability is None else self.probability


Chain = tuple[Link, ...]
Effects = Mapping[str, list[Link]]


def by_cause(links: Iterable[Link]) -> dict[str, list[Link]]:
    """The links out of each event, strongest first."""
    effects: dict[str, list[Link]] = {}
    for link in sorted(links, key=lambda link: -link.strength):
        effects.setdefault(link.cause, []).append(link)
    return effects


def direct_steps(links: Iterable[Link]) -> dict[str, list[Link]]:
    """Drops each link that two others account for. Every event still leads where it did.

    The weakest go first, and among equals those that span the most text.
    """
    ranked = sorted(links, key=lambda x: (x.strength, -abs(x.effect_span[0] - x.cause_span[0])))
    # For each event, the events that a link about as likely as the one in hand joins it to.
    after: dict[str, set[str]] = {link.cause: set() for link in ranked}
    before: dict[str, set[str]] = {link.effect: set() for link in ranked}
    for link in ranked:
        after[link.cause].add(link.effect)
        before[link.effect].add(link.cause)

    def forget(link: Link) -> None:
        after[link.cause].discard(link.effect)
        before[link.effect].discard(link.cause)

    steps, weakest = [], 0
    for link in ranked:
        while ranked[weakest].strength < ABOUT_AS_LIKELY * link.strength:
            forget(ranked[weakest])
            weakest += 1
        if after[link.cause].isdisjoint(before[link.effect]):
            steps.append(link)
        else:
            forget(link)
    return by_cause(steps)


def main_chain_from(effects: Effects, cause: str) -> Chain:
    """Of the likeliest chains to each event, the one that best combines length and likelihood."""
    links = [link for onward in effects.values() for link in onward]
    ways = _likeliest_ways([(link.cause, link.effect, link) for link in links], cause)
    end = max(ways, key=lambda event: 3 * log(ways[event].length) - ways[event].cost, default=cause)
    return _way_back(ways, end)[::-1]


def chains_to(
    effects: Effects, targets: Collection[str], first: Iterable[str], most: int
) -> list[Chain]:
    """The likeliest chains that end at a target: from `first`, then from causes not yet told."""
    any_target = ""  # No event has this id.
    backwards = [
        (any_target if link.effect in targets else link.effect, link.cause, link)
        for onward in effects.values()
        for link in onward
    ]
    ways = _likeliest_ways(backwards, any_target)
    chains: list[Chain] = []
    told: set[str] = set()
    for cause in [*first, *sorted(ways, key=lambda event: -ways[event].length)]:
        if cause in ways and cause not in told and len(chains) < most:
            chains.append(_way_back(ways, cause))
            told.update(link.cause for link in chains[-1])
    return chains


class _Way(NamedTuple):
    """How an event is best reached. The cost is minus the log of the chain's probability."""

    previous: str
    link: Link
    length: int
    cost: float


def _likeliest_ways(edges: list[tuple[str, str, Link]], start: str) -> dict[str, _Way]:
    import networkx

    network: networkx.DiGraph[str] = networkx.DiGraph()
    network.add_node(start)
    for near, far, link in sorted(edges, key=lambda edge: edge[2].strength):
        network.add_edge(near, far, link=link, weight=-log(min(max(link.strength, 1e-9), 1)))
    earlier, costs = networkx.dijkstra_predecessor_and_distance(network, start)
    ways: dict[str, _Way] = {}
    for event, cost in costs.items():  # The nearest come first.
        if event != start:
            previous = earlier[event][0]
            length = ways[previous].length + 1 if previous in ways else 1
            ways[event] = _Way(previous, network.edges[previous, event]["link"], length, cost)
    return ways


def _way_back(ways: dict[str, _Way], event: str) -> Chain:
    links = []
    while event in ways:
        links.append(ways[event].link)
        event = ways[event].previous
    return tuple(links)
