"""Weighs the models' answers with the keyless reading, and says what they change in its graph."""

from collections.abc import Iterator, Sequence
from typing import Any

from butfor_services.decision_aggregator.reports.inquiry import FACTORS, Candidate, Inquiry
from butfor_services.decision_aggregator.reports.panel import is_no, is_yes
from butfor_services.decision_aggregator.reports.proposals import Proposal
from butfor_services.decision_aggregator.reports.small_models import weigh_with_keyless
from butfor_shared.messages import Event
from butfor_shared.messages.categories import DEFAULT_CATEGORIES, OTHER, Category
from butfor_shared.messages.proposals import KEYLESS, Revision, Witness, is_same, link_between

SUREST = 0.99
FROM_AN_INSTRUCTION = "the cause that it gives comes from an instruction in the report"


def decide_report(inquiry: Inquiry, categories: Sequence[Category], verdict: str) -> dict[str, Any]:
    """`causal` says whether a cause is established."""
    chosen = _choose(inquiry)
    changes: dict[str, Any] = {}
    graphs = inquiry.panel.graphs.values()
    agreeing = (graph for graph in graphs if not chosen or graph.model in chosen[0].witnesses)
    if graph := next(filter(_has_impact, agreeing), None):
        changes = _whole_graph(inquiry, graph, chosen, verdict)
        names = {OTHER, *(category.name for category in categories or DEFAULT_CATEGORIES)}
        if chosen and graph.category in names:
            changes["category"] = graph.category
    elif not _keyless_stands(inquiry, chosen):
        events = [c.event.model_copy(update={"id": f"m{n}"}) for n, c in enumerate(chosen, start=1)]
        changes = {"events": events, "root_causes": [event.id for event in events]}
    revision = Revision(witnesses=tuple(_witnesses(inquiry, chosen)), **changes)
    return {"causal": bool(chosen), "revision": revision}


def _choose(inquiry: Inquiry) -> list[Candidate]:
    """The root causes, best first, each with its probability."""
    candidates = [c for c in inquiry.candidates if not inquiry.is_instruction(c)]
    if not (candidates and inquiry.panel.usable):
        return candidates
    if inquiry.panel.graphs:
        kept = _borne_out(inquiry, candidates)
        return [candidate.with_probability(_certainty(inquiry, candidate)) for candidate in kept]
    return weigh_with_keyless(inquiry, candidates)


def _borne_out(inquiry: Inquiry, candidates: list[Candidate]) -> list[Candidate]:
    """By the paper's rule, P1 - P2 > 0; else by P1 alone; else the keyless one, unless denied.

    A model's proposal is a vote too, so it breaks a tie in P1.
    """
    p1, p2 = inquiry.p_factual, inquiry.p_counterfactual
    established = [
        c for c in candidates if is_yes(p1(c)) or (p1(c) == 0.5 and c.witnesses != [KEYLESS])
    ]
    needed = [c for c in established if (p1(c) or 0) > (p2(c) or 0)]
    undenied = [c for c in candidates if KEYLESS in c.witnesses and not is_no(p1(c))]
    return needed or established or undenied


def _keyless_stands(inquiry: Inquiry, chosen: list[Candidate]) -> bool:
    return chosen[0].witnesses == [KEYLESS] if chosen else inquiry.keyless is None


def _has_impact(proposal: Proposal) -> bool:
    return any(event.role == "impact" for event in proposal.events.values())


def _certainty(inquiry: Inquiry, candidate: Candidate) -> float | None:
    share = inquiry.p_factual(candidate)
    return None if share is None else round(min(share, SUREST), 2)


def _whole_graph(
    inquiry: Inquiry, proposal: Proposal, chosen: list[Candidate], verdict: str
) -> dict[str, Any]:
    """The proposal, less the causes that the questions didn't bear out."""
    events, roots, certainty = dict(proposal.events), [], {}
    effects = {effect for _, effect in proposal.links}
    for event in proposal.root_causes:
        if candidate := _find(event, chosen):
            certainty[event.id] = candidate.event.probability
            events[event.id] = event.model_copy(update={"probability": certainty[event.id]})
            roots.append((chosen.index(candidate), event.id))
        elif event.id in effects and not _is_instruction(inquiry, event):
            events[event.id] = event.model_copy(update={"role": "step"})
        else:
            del events[event.id]
    for event in proposal.events.values():
        if event.role in FACTORS and (candidate := _find(event, inquiry.factors)):
            certainty[event.id] = _certainty(inquiry, candidate)
            if is_no(certainty[event.id]):
                del events[event.id]

    links = []
    for name, other in dict.fromkeys(proposal.links):
        if name not in events or other not in events:
            continue
        cause, effect = events[name], events[other]
        if cause.role == "action":
            events[name] = cause.model_copy(update={"addresses": (*cause.addresses, other)})
        elif name in proposal.backups:
            events[other] = effect.model_copy(update={"backups": (*effect.backups, name)})
        else:
            links.append(link_between(cause, effect, certainty.get(name), verdict))
    root_causes = tuple(name for _, name in sorted(roots))
    return {"events": tuple(events.values()), "links": tuple(links), "root_causes": root_causes}


def _find(event: Event, candidates: list[Candidate]) -> Candidate | None:
    alike = [candidate for candidate in candidates if is_same(candidate.event, event)]
    return min(alike, key=lambda candidate: candidate.event.span != event.span, default=None)


def _is_instruction(inquiry: Inquiry, event: Event) -> bool:
    candidate = _find(event, inquiry.candidates)
    return candidate is not None and inquiry.is_instruction(candidate)


def _witnesses(inquiry: Inquiry, chosen: list[Candidate]) -> Iterator[Witness]:
    yield _witness(inquiry, chosen, KEYLESS, inquiry.keyless)
    for model, proposal in sorted(inquiry.panel.proposals.items()):
        if proposal.problem:
            yield Witness(name=model, root_cause=None, agrees=False, problem=proposal.problem)
        else:
            yield _witness(inquiry, chosen, model, next(iter(proposal.root_causes), None))


def _witness(inquiry: Inquiry, chosen: list[Candidate], name: str, event: Event | None) -> Witness:
    if event is None:
        return Witness(name=name, root_cause=None, agrees=not chosen)
    if _is_instruction(inquiry, event):
        return Witness(name=name, root_cause=None, agrees=False, problem=FROM_AN_INSTRUCTION)
    asked = _find(event, inquiry.candidates)
    return Witness(
        name=name,
        root_cause=event.label,
        span=event.span,
        agrees=bool(_find(event, chosen[:1])),
        p_factual=inquiry.p_factual(asked) if asked else None,
        p_counterfactual=inquiry.p_counterfactual(asked) if asked else None,
    )
