"""Which root causes differ between two runs over the same reports."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from butfor_shared.excerpts import overlap
from butfor_shared.messages import Graph


class Change(NamedTuple):
    document: str
    kind: Literal["changed", "same", "added", "removed"]
    before: Graph | None
    after: Graph | None


def compare_runs(before: Sequence[Graph], after: Sequence[Graph]) -> Iterator[Change]:
    """Reports are matched by id, and compared by their first root cause."""
    earlier = {graph.id: graph for graph in before}
    for graph in after:
        if old := earlier.pop(graph.id, None):
            yield Change(graph.id, "same" if _agree(old, graph) else "changed", old, graph)
        else:
            yield Change(graph.id, "added", None, graph)
    for graph in earlier.values():
        yield Change(graph.id, "removed", graph, None)


def _agree(before: Graph, after: Graph) -> bool:
    """Two runs may word one statement differently, or choose different retellings of it."""
    if not (before.root_causes and after.root_causes):
        return before.root_causes == after.root_causes
    if _root_words(before) == _root_words(after):
        return True
    is_same_text = before.version is not None and before.version == after.version
    return is_same_text and any(
        overlap(old, new) > 0.5 for old in _root_spans(before) for new in _root_spans(after)
    )


def _root_words(graph: Graph) -> list[str]:
    return re.findall(r"\w+", graph.labels[graph.root_causes[0]].casefold())


def _root_spans(graph: Graph) -> list[tuple[int, int]]:
    root = next(event for event in graph.events if event.id == graph.root_causes[0])
    return list(root.spans)
