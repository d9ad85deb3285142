"""The but-for question, put to a graph: would the impact still have happened without an event?"""

from collections.abc import Sequence

from networkx import DiGraph, ancestors, descendants, has_path, shortest_path
from pydantic import Field

from butfor_shared.halpern_pearl import (
    HAPPENS,
    Kind,
    Model,
    Way,
    actual_causes,
    evaluate,
    name_causes,
    undone,
)
from butfor_shared.messages import Event, Frozen, Graph, Verdict

AFTERMATH = {"response": "a response to the incident", "action": "an action planned afterwards"}


class WhatIf(Frozen):
    document: str
    without: str
    outcome: str | None
    would_have_happened: bool | None = Field(description="Null if the report doesn't settle it.")
    kind: Kind | None = Field(description="Null if it is no cause, or that isn't known.")
    reason: str
    chain: tuple[str, ...] = Field(description="The one that breaks, or the path that remains.")
    quotes: tuple[str, ...]
    models: tuple[str, ...] = Field(default=(), description="Those whose answers count.")
    p_factual: float | None = None
    p_counterfactual: float | None = None
    disagreement: str | None = None


def what_if(graph: Graph, text: str, event: Event) -> WhatIf:
    events, steps = {each.id: each for each in graph.events}, _direct_steps(graph)
    outcome = _outcome(graph, steps, event)
    still, kind, reason = None, None, "No impact was found in this text."
    chain: list[str] = []
    if outcome and has_path(steps, event.id, outcome):
        still, kind, reason, chain = _along_links(events, steps, event, outcome)
    elif outcome:
        still, reason = _off_the_chain(graph, event)
        chain = _path_to(outcome, steps) if still else []
    quoted = (events[name] for name in dict.fromkeys([event.id, *chain]))
    return WhatIf(
        document=graph.id,
        without=graph.labels[event.id],
        outcome=graph.labels[outcome] if outcome else None,
        would_have_happened=still,
        kind=kind,
        reason=reason,
        chain=tuple(graph.labels[name] for name in chain),
        quotes=tuple(text[each.start : each.end] for each in quoted if each.end > each.start),
    )


def passes_control(verdict: Verdict) -> bool:
    """Of a model that was asked about an event that had nothing to do with the outcome."""
    return (verdict.p_factual or 0) < 0.5 < (verdict.p_counterfactual or 0)


def with_models(answer: WhatIf, verdict: Verdict | None, asked: Sequence[str], text: str) -> WhatIf:
    """`verdict` is that of `actual-cause`, by those of the models that passed the control."""
    if verdict is None or verdict.p_counterfactual in {None, 0.5}:
        unclear = f"{', '.join(asked)} gave no answer that can be relied on, so the graph's stands."
        return answer.model_copy(update={"disagreement": unclear})
    still = (verdict.p_counterfactual or 0) > 0.5
    changes = verdict.model_dump(include={"models", "p_factual", "p_counterfactual"})
    if still != answer.would_have_happened:
        is_cause = (verdict.p_factual or 0) > 0.5
        changes |= {
            "would_have_happened": still,
            "kind": ("redundant" if is_cause else None) if still else "but-for",
            "reason": f"So say the models, having read the report: {', '.join(verdict.models)}.",
            "chain": () if still else (answer.without, answer.outcome),
            "quotes": (*answer.quotes[:1], *(text[start:end] for start, end in verdict.backups)),
            "disagreement": f"The graph says otherwise. {answer.reason}",
        }
    return answer.model_copy(update=changes)


def causal_model(events: dict[str, Event], steps: "DiGraph[str]") -> Model:
    """Causes are all needed unless the graph says otherwise. A backup acts only if they fail."""
    model: dict[str, Sequence[Way]] = {}
    for name in steps:
        backups = [other for other in steps.predecessors(name) if other in events[name].backups]
        causes = [other for other in steps.predecessors(name) if other not in backups]
        if events[name].needs == "any":
            model[name] = [{cause: True} for cause in causes] or HAPPENS
        else:
            model[name] = [dict.fromkeys(causes, True)]
        if backups:
            as_it_went, instead = f"{name}\0as it went", f"{name}\0instead"
            model[as_it_went] = model[name]
            model[instead] = [{backup: True, as_it_went: False} for backup in backups]
            model[name] = [{as_it_went: True}, {instead: True}]
    return model


def _direct_steps(graph: Graph) -> "DiGraph[str]":
    """With each backup linked to its effect, and the weakest link of any loop left out."""
    steps: DiGraph[str] = DiGraph()
    steps.add_nodes_from(event.id for event in graph.events)
    links = sorted((x for each in graph.steps.values() for x in each), key=lambda x: -x.strength)
    backups = [(b, event.id) for event in graph.events for b in event.backups if b in steps]
    for cause, effect in [*((link.cause, link.effect) for link in links), *backups]:
        if not has_path(steps, effect, cause):
            steps.add_edge(cause, effect)
    return steps


def _outcome(graph: Graph, steps: "DiGraph[str]", event: Event) -> str | None:
    """The impact that most leads to, of those that the event leads to if there are any."""
    impacts = [each.id for each in graph.events if each.role == "impact"]
    if not graph.has_roles:
        impacts = [name for name in steps if steps.in_degree(name) and not steps.out_degree(name)]
    following = descendants(steps, event.id)
    if event.id in impacts and following.isdisjoint(impacts):
        return event.id
    return max(impacts, key=lambda i: (i in following, len(ancestors(steps, i))), default=None)


def _along_links(
    events: dict[str, Event], steps: "DiGraph[str]", event: Event, outcome: str
) -> tuple[bool | None, Kind | None, str, list[str]]:
    chain: list[str] = shortest_path(steps, event.id, outcome)
    if event.id == outcome:
        return False, None, "It is the impact itself.", chain
    if event.suspected:
        return None, None, "The report only suspects this cause.", chain
    model = causal_model(events, steps)
    kind, without = name_causes(model, outcome).get(event.id), undone(model, event.id)
    if evaluate(without)[outcome]:
        remaining = steps.subgraph([*_acting(without, outcome), outcome])
        is_backup = kind == "pre-empted"
        reason = "Another cause acted first." if is_backup else "Another cause was enough."
        return True, kind, reason, _path_to(outcome, remaining)
    if event.role == "contributing" and events[chain[1]].needs != "all":
        return None, None, "It contributed, but the report may not mean that it was needed.", chain
    together = " It was needed together with another cause." if kind == "joint" else ""
    return False, kind, f"The chain to the impact breaks.{together}", chain


def _acting(model: Model, outcome: str) -> list[str]:
    """The events that happen, and are actual causes of the outcome."""
    world = evaluate(model)
    return [name for cause in actual_causes(model, outcome) for name in cause if world[name]]


def _off_the_chain(graph: Graph, event: Event) -> tuple[bool | None, str]:
    if event.role in AFTERMATH:
        return True, f"It was {AFTERMATH[event.role]}, not a cause."
    if not graph.root_causes:
        return None, graph.note or "The report doesn't establish a cause."
    if event.role:
        return None, "It reads as part of the incident, but no link to the impact was found."
    return True, "No chain of links leads from it to the outcome."


def _path_to(outcome: str, steps: "DiGraph[str]") -> list[str]:
    """From the farthest of its causes."""
    paths: dict[str, list[str]] = shortest_path(steps, target=outcome)
    return max(paths.values(), key=len)
