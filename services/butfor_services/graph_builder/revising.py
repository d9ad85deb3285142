"""Applies to a document's graph what the models' answers change in it."""

from collections.abc import Iterator, Sequence

from butfor_services.graph_builder.building import demote_displaced, why_no_root_cause
from butfor_services.graph_builder.roots import stated_root_causes
from butfor_services.graph_builder.steps import steps_to_impacts
from butfor_services.graph_builder.sufficiency import record_backups, record_what_text_says
from butfor_shared.messages import Event, Graph, Link, Verdict
from butfor_shared.messages.documents import CAUSES
from butfor_shared.messages.proposals import KEYLESS, Revision, Witness, is_same, link_between


def revise(graph: Graph, verdicts: Sequence[Verdict], text: str) -> Graph:
    graph = record_backups(graph, verdicts)
    for verdict in verdicts:
        if revision := verdict.revision:
            if revision.root_causes is not None:
                graph = _with_root_causes(graph, revision, verdict.id)
            said = " ".join(_disagreements(revision.witnesses)) or None
            witnessed = {"witnesses": revision.witnesses, "disagreement": said}
            graph = graph.model_copy(update=witnessed)
    return record_what_text_says(graph, text)


def _with_root_causes(graph: Graph, revision: Revision, verdict: str) -> Graph:
    """A whole proposal replaces the keyless graph, and root causes alone are grafted onto it."""
    events, links, roots = list(revision.events), list(revision.links), revision.root_causes or ()
    if not any(event.role == "impact" for event in events):
        events, roots = _graft(graph.events, events)
        links = graph.links
    elif not any(event.role == "action" for event in events):
        # That the model left the action items out doesn't show that the report has none.
        actions = [event for event in graph.events if event.role == "action"]
        events += [action.model_copy(update={"addresses": ()}) for action in actions]
    links = _to_impacts(events, links, roots, verdict)
    by_id = {event.id: event for event in events}
    roots = tuple(stated_root_causes([by_id[root] for root in roots], links, refuted=()))
    events = demote_displaced(events, roots)
    changes = {
        "events": sorted(events, key=lambda event: (event.start, event.end)),
        "links": links,
        "root_causes": list(roots),
        "note": None if roots else why_no_root_cause(events),
        "category": revision.category,
    }
    return graph.model_copy(update=changes)


def _graft(keyless: list[Event], roots: list[Event]) -> tuple[list[Event], tuple[str, ...]]:
    """A root cause takes the place, and so the links, of the likeliest cause in its words."""
    events, names = {event.id: event for event in keyless}, []
    causes = [event for event in keyless if event.role in CAUSES]
    causes.sort(key=lambda event: -(event.probability or 0))
    for root in roots:
        name = next((e.id for e in causes if is_same(e, root) and e.id not in names), root.id)
        events[name] = root.model_copy(update={"id": name})
        names.append(name)
    return list(events.values()), tuple(names)


def _to_impacts(
    events: list[Event], links: list[Link], roots: Sequence[str], verdict: str
) -> list[Link]:
    """The factual question was about the incident, so a root cause with no chain leads to that."""
    links = steps_to_impacts(events, links)
    impact = next((event for event in events if event.role == "impact"), None)
    linked = {link.cause for link in links}
    loose = [event for event in events if event.id in roots and event.id not in linked]
    added = [link_between(root, impact, root.probability, verdict) for root in loose if impact]
    return steps_to_impacts(events, [*links, *added])


def _disagreements(witnesses: Sequence[Witness]) -> Iterator[str]:
    for witness in witnesses:
        name = "The keyless reading" if witness.name == KEYLESS else witness.name
        if witness.problem:
            yield f"{name} was left out: {witness.problem}."
        elif witness.root_cause is None and not witness.agrees:
            yield f"{name} finds no established cause."
        elif not witness.agrees:
            yield f"{name} gives as the root cause “{witness.root_cause}”."
