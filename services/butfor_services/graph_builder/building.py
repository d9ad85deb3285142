"""A document's causal graph and its root causes, from its verdicts."""

from collections.abc import Iterable

from butfor_services.graph_builder.roots import rank_root_causes
from butfor_shared.messages import Event, Verdict
from butfor_shared.messages.graphs import Graph
from butfor_shared.messages.links import Link


def build_graph(
    name: str, text: str, events: list[Event], verdicts: Iterable[Verdict], note: str | None
) -> Graph:
    """`verdicts` are those of one judge."""
    links = [link_of(verdict) for verdict in verdicts if verdict.causal]
    return Graph(
        id=name,
        events=events,
        links=links,
        root_causes=rank_root_causes(events, links, text),
        note=note or (None if links else "No cause was found in this text."),
    )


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
