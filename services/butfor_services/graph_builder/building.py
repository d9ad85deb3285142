"""A document's causal graph and its root causes, from its verdicts."""

from collections.abc import Collection, Iterable

from butfor_services.graph_builder.roots import sources_of, stated_root_causes
from butfor_services.graph_builder.steps import steps_to_impacts
from butfor_shared.messages import Event, Graph, Link, Verdict

NO_CAUSE = "No cause was found in this text."
NOT_ESTABLISHED = "The report doesn't establish a cause."
ONLY_SUSPECTED = "The report doesn't establish a cause; it only suspects one."


def build_graph(
    name: str, events: list[Event], verdicts: Iterable[Verdict], note: str | None
) -> Graph:
    """`verdicts` are those of one judge. Events that the user gave have no roles."""
    verdicts = list(verdicts)
    links = [link_of(verdict) for verdict in verdicts if verdict.causal]
    if not any(event.role for event in events):
        note = note or (None if links else NO_CAUSE)
        return Graph(id=name, events=events, links=links, root_causes=sources_of(links), note=note)

    links = steps_to_impacts(events, links)
    judged = {end for v in verdicts if v.status == "decided" for end in (v.a, v.b) if end}
    refuted = judged - {link.cause for link in links}
    roots = stated_root_causes(events, links, refuted)
    events = demote_displaced(events, roots)
    if not roots and not note:
        note = why_no_root_cause(events)
    return Graph(id=name, events=events, links=links, root_causes=roots, note=note)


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


def why_no_root_cause(events: Iterable[Event]) -> str:
    suspects = any(event.suspected and event.role == "root-cause" for event in events)
    return ONLY_SUSPECTED if suspects else NOT_ESTABLISHED


def demote_displaced(events: Iterable[Event], roots: Collection[str]) -> list[Event]:
    """One that was read as an established root cause, but is not among those chosen, is a step."""
    return [
        event.model_copy(update={"role": "step"})
        if event.is_root_cause and event.id not in roots
        else event
        for event in events
    ]
