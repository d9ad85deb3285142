"""Weighs the models' answers with the keyless reading, and says what they change in its graph."""

from collections.abc import Iterator, Sequence
from typing import Any

from butfor_services.decision_aggregator.reports.inquiry import (
    FACTORS,
    Candidate,
    Inquiry,
    is_no,
    is_yes,
)
from butfor_services.decision_aggregator.reports.proposals import Proposal
from butfor_services.decision_aggregator.reports.small_models import weigh_with_keyless
from butfor_shared.messages import Event
from butfor_shared.messages.categories import DEFAULT_CATEGORIES, OTHER, Category
from butfor_shared.messages.proposals import KEYLESS, Revision, Witness, is_same, link_between

SUREST = 0.99
SMALL_MODEL_RIGHT = 0.75
"""How often a small model's cause is right. Its P1 says little about that."""


def decide_report(inquiry: Inquiry, categories: Sequence[Category], verdict: str) -> dict[str, Any]:
    """`causal` says whether a cause is established."""
    reasoners = [inquiry.proposals[m] for m in inquiry.heeded if m in inquiry.reasoners]
    if not inquiry.heeded:
        chosen = inquiry.root_causes
    else:
        chosen = _borne_out(inquiry) if reasoners else weigh_with_keyless(inquiry)
    revision = Revision(witnesses=tuple(_witnesses(inquiry, chosen)))
    agreeing = (p for p in reasoners if not chosen or p.model in chosen[0].witnesses)
    if proposal := next(filter(_has_impact, agreeing), None):
        revision = revision.model_copy(update=_whole_graph(inquiry, proposal, chosen, verdict))
        names = {OTHER, *(category.name for category in categories or DEFAULT_CATEGORIES)}
        if chosen and proposal.category in names:
            revision = revision.model_copy(update={"category": proposal.category})
    elif not _keyless_stands(inquiry, chosen):
        events = tuple(_as_root_cause(inquiry, c, f"m{n}") for n, c in enumerate(chosen, start=1))
        ids = tuple(event.id for event in events)
        revision = revision.model_copy(update={"events": events, "root_causes": ids})
    return {"causal": bool(chosen), "revision": revision}


def _borne_out(inquiry: Inquiry) -> list[Candidate]:
    """By the paper's rule, P1 - P2 > 0; else by P1 alone; else the keyless one, unless denied."""
    p1, p2, candidates = inquiry.p_factual, inquiry.p_counterfactual, inquiry.root_causes
    established = [c for c in candidates if is_yes(p1(c))]
    needed = [c for c in established if (p1(c) or 0) > (p2(c) or 0)]
    undenied = [c for c in candidates if KEYLESS in c.witnesses and not is_no(p1(c))]
    return needed or established or undenied


def _keyless_stands(inquiry: Inquiry, chosen: list[Candidate]) -> bool:
    return KEYLESS in chosen[0].witnesses if chosen else inquiry.keyless is None


def _has_impact(proposal: Proposal) -> bool:
    return any(event.role == "impact" for event in proposal.events.values())


def _as_root_cause(inquiry: Inquiry, candidate: Candidate, name: str) -> Event:
    if KEYLESS in candidate.witnesses and inquiry.keyless:
        return inquiry.keyless
    probability = _certainty(inquiry, candidate) if inquiry.reasoners else SMALL_MODEL_RIGHT
    return candidate.event.model_copy(update={"id": name, "probability": probability})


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
            certainty[event.id] = _certainty(inquiry, candidate)
            events[event.id] = event.model_copy(update={"probability": certainty[event.id]})
            roots.append((chosen.index(candidate), event.id))
        elif event.id in effects:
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
    return min(alike, key=lambda candidate: candidate.event != event, default=None)


def _witnesses(inquiry: Inquiry, chosen: list[Candidate]) -> Iterator[Witness]:
    named = {KEYLESS: inquiry.keyless}
    named |= {m: next(iter(p.root_causes), None) for m, p in sorted(inquiry.proposals.items())}
    for name, event in named.items():
        problem = None if name == KEYLESS else inquiry.proposals[name].problem
        if event is None:
            yield Witness(
                name=name, root_cause=None, agrees=not (chosen or problem), problem=problem
            )
            continue
        asked = _find(event, inquiry.root_causes) if inquiry.heeded else None
        yield Witness(
            name=name,
            root_cause=event.label,
            span=(event.start, event.end),
            agrees=bool(_find(event, chosen[:1])),
            p_factual=inquiry.p_factual(asked) if asked else None,
            p_counterfactual=inquiry.p_counterfactual(asked) if asked else None,
        )
