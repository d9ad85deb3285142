"""What a graph says of its report, in a word."""

import re
from typing import Literal

from butfor_shared.messages import Event, Graph

Finding = Literal["established", "suspected", "none", "unfinished"]

PLACEHOLDER = re.compile(
    r"\[[^\]\n]{3,}\]|<[^>\n]{3,}>|\{[^}\n]{3,}\}|\b(?:YYYY|HH:MM|TBD|TODO|XXX+)\b|_{4,}"
)
TEMPLATE_NAME = re.compile(r"(?<![a-z])template\.\w+$|(?:^|/)_?template(?![a-z])", re.IGNORECASE)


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
    """Whether it has a root cause that no action item addresses."""
    return not set(graph.root_causes).isdisjoint(graph.causes_without_action)


def is_blank_template(graph: Graph, text: str) -> bool:
    return finding_of(graph) == "none" and bool(TEMPLATE_NAME.search(graph.id))
