"""Graphs for other tools."""

import re
from collections.abc import Iterable, Iterator

from butfor.results.spreadsheet import to_csv
from butfor_shared.messages import Graph


def as_markdown(graph: Graph) -> str:
    title = re.sub(r"[^\w .-]", lambda found: f"&#{ord(found[0])};", graph.id)
    return f"## {title}\n\n```mermaid\n{graph.to_mermaid()}\n```\n"


def links_as_csv(graphs: Iterable[Graph]) -> str:
    header = ["document", "cause", "effect", "probability", "root_cause_rank"]
    return to_csv([header, *(row for graph in graphs for row in _rows(graph))])


def _rows(graph: Graph) -> Iterator[list[object]]:
    ranks = {event: rank for rank, event in enumerate(graph.root_causes, start=1)}
    for link in graph.links:
        ends = graph.labels[link.cause], graph.labels[link.effect]
        yield [graph.id, *ends, link.probability, ranks.get(link.cause)]
