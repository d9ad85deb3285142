"""What a graph says of its report, in a word."""

from typing import Literal

from butfor_shared.messages import Event, Graph

Finding = Literal["established", "suspected", "none", "unfinished"]


def finding_of(graph: Graph) -> Finding:
    """A report that could not be analysed must not pass for one that establishes no cause."""
    if graph.root_causes:
        return "established"
    if graph.status != "decided":
        return "unfinished"
    return "suspected" if suspected_causes(graph) else "none"


def suspected_causes(graph: Graph) -> list[Event]:
    return [event for event in graph.events if event.suspected and event.role != "impact"]


def lacks_action(graph: Graph) -> bool:
    """Whether it is known that no action item addresses its first root cause."""
    return not set(graph.root_causes[:1]).isdisjoint(graph.causes_without_action)
