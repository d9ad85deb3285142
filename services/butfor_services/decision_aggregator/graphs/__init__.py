"""A document's causal graph and its root causes, from its verdicts."""

from collections.abc import Iterable, Sequence

from butfor_services.decision_aggregator.graphs.links import Link
from butfor_services.decision_aggregator.graphs.model import Graph
from butfor_services.decision_aggregator.graphs.roots import rank_root_causes
from butfor_shared.messages import Event, Verdict

__all__ = ["Graph", "Link", "build_graph", "link_of"]


def build_graph(
    name: str, text: str, events: Sequence[Event], verdicts: Iterable[Verdict], note: str | None
) -> Graph:
    """`verdicts` are those of one judge."""
    labelled = [
        event if event.label else event.model_copy(update={"label": text[event.start : event.end]})
        for event in events
    ]
    links = [link_of(verdict) for verdict in verdicts if verdict.causal]
    graph = Graph(id=name, events=labelled, links=links, root_causes=[], note=note)
    if not links:
        return graph.model_copy(update={"note": note or "No cause was found in this text."})
    return graph.model_copy(update={"root_causes": rank_root_causes(graph, text)})


def link_of(verdict: Verdict) -> Link:
    """A method that gives no direction is taken, as in the paper, to mean text order."""
    ends = sorted([(verdict.a_span or (0, 0), verdict.a), (verdict.b_span or (0, 0), verdict.b)])
    if verdict.cause == ends[1][1]:
        ends.reverse()
    (cause_span, cause), (effect_span, effect) = ends
    return Link(
        cause=str(cause),
        effect=str(effect),
        probability=verdict.probability,
        cause_span=cause_span,
        effect_span=effect_span,
        verdict=verdict.id,
    )
