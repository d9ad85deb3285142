"""Thins a report's links to the direct steps that lead to an impact."""

from networkx import DiGraph, ancestors, has_path, transitive_reduction

from butfor_shared.messages import Event, Link
from butfor_shared.messages.documents import AFTERMATH


def steps_to_impacts(events: list[Event], links: list[Link]) -> list[Link]:
    """The weakest link of any loop is dropped, and so is one that a longer chain accounts for."""
    roles = {event.id: event.role for event in events}
    graph: DiGraph[str] = DiGraph()
    graph.add_nodes_from(name for name, role in roles.items() if role not in AFTERMATH)
    for link in sorted(links, key=lambda link: -link.strength):
        is_linkable = link.cause in graph and link.effect in graph
        if is_linkable and not has_path(graph, link.effect, link.cause):
            graph.add_edge(link.cause, link.effect)
    impacts = {name for name, role in roles.items() if role == "impact"}
    harmful = impacts.union(*(ancestors(graph, impact) for impact in impacts))
    steps = transitive_reduction(graph)
    return [x for x in links if x.effect in harmful and steps.has_edge(x.cause, x.effect)]
