"""Applies to a report's keyless graph what the models' answers change in it."""

from collections.abc import Sequence

from butfor_shared.messages import Graph, Verdict


def revise(graph: Graph, verdicts: Sequence[Verdict], text: str) -> Graph:
    for verdict in verdicts:
        if verdict.revision:
            graph = graph.model_copy(update={"witnesses": verdict.revision.witnesses})
    return graph
