"""Chooses the part of a graph that a reader can take in. The page lays it out."""

from butfor_shared.messages import Graph, Link
from butfor_shared.messages.graphs import MOST_ROOT_CAUSES

MOST_EVENTS, MOST_ARROWS, LONGEST_CHAIN = 20, 30, 12


def drawn_links(graph: Graph) -> list[Link]:
    """All the direct steps if they are few. Else the main chain, and the strongest around it."""
    steps = graph.links if graph.has_roles else _with_corrections(graph)
    if len(steps) <= MOST_ARROWS and len(ends_of(steps)) <= MOST_EVENTS:
        return steps
    drawn = list(graph.main_chain()[:LONGEST_CHAIN])
    waiting = sorted((step for step in steps if step not in drawn), key=lambda x: -x.strength)
    while waiting and len(drawn) < MOST_ARROWS:
        shown = ends_of(drawn) | set(graph.root_causes[:MOST_ROOT_CAUSES])
        if len(shown) >= MOST_EVENTS:
            break
        leads_on = (step for step in waiting if step.cause in shown and step.effect not in shown)
        if not (step := next(leads_on, None)):
            break
        drawn.append(step)
    return drawn


def ends_of(links: list[Link]) -> set[str]:
    return {end for link in links for end in (link.cause, link.effect)}


def _with_corrections(graph: Graph) -> list[Link]:
    steps = [step for onward in graph.steps.values() for step in onward if step.verdict]
    return [*steps, *(link for link in graph.links if not link.verdict)]
