"""Reads a model's proposal, and keeps only what the report has the words for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, ValidationError

from butfor_services.decision_aggregator.quotes import align
from butfor_services.decision_aggregator.reports.grounding import find_support, is_faithful, shorten
from butfor_shared.messages import Event, Role
from butfor_shared.sentences import Span

MOST_EVENTS, MOST_LINKS = 60, 120
LEAD_IN = re.compile(r"(?:the )?root cause(?: of \w+ \w+)?(?: was| is|:)(?: that)?:? ", re.I)
"""How an answer repeats the question."""
NOT_STATED = re.compile(r"not (?:\w+ )?stated\b|(?:unclear|unknown)(?:$| due|[,;])", re.I)
NOT_WORDS = ("{", "[", "```")

Replies = Sequence[tuple[Span, object]]
"""Each with the part of the text that it is about."""


class EventReply(BaseModel):
    id: int | str
    role: Role | Literal["backup"]
    quote: str
    label: str | None = None
    suspected: bool = False
    causes_each_enough: bool = False


class LinkReply(BaseModel):
    cause: int | str
    effect: int | str
    quote: str


class GraphReply(BaseModel):
    events: list[EventReply]
    links: list[LinkReply]
    category: str | None = None


@dataclass
class Proposal:
    """One model's, over all parts of a report. Its events are in the order of its replies."""

    model: str
    events: dict[str, Event] = field(default_factory=dict)
    links: list[tuple[str, str]] = field(default_factory=list)
    backups: set[str] = field(default_factory=set)
    category: str | None = None
    problem: str | None = None
    """Why it is of no use."""

    @property
    def root_causes(self) -> list[Event]:
        return [event for event in self.events.values() if event.is_root_cause]

    def add(self, event: Event) -> str:
        """Returns its id, or that of the event that already has these words."""
        for other in self.events.values():
            if other.span == event.span:
                return other.id
        name = f"m{len(self.events) + 1}"
        self.events[name] = event.model_copy(update={"id": name})
        return name


def read_root_cause(model: str, replies: Replies, text: str) -> Proposal:
    """From answers in the model's own words. A small one names a cause well, but quotes badly."""
    proposal, is_unsupported = Proposal(model), False
    for (start, end), reply in replies:
        answer = _as_statement(reply if isinstance(reply, str) else "")
        if NOT_STATED.match(answer):
            continue
        if found := find_support(answer, text[start:end]):
            label, (first, last) = found
            proposal.add(_statement(text, (start + first, start + last), label, "root-cause"))
        else:
            is_unsupported = True
    if is_unsupported and not proposal.events:
        proposal.problem = "its answer names no cause that the report has the words for"
    return proposal


def read_graph(model: str, replies: Replies, text: str) -> Proposal:
    """Empty if it is of no use. A reply that is broken must not pass for one with no cause."""
    proposal = Proposal(model)
    are_sound = [_add_graph(proposal, reply, text, part) for part, reply in replies]
    return proposal if all(are_sound) or proposal.root_causes else Proposal(model)


def _as_statement(answer: str) -> str:
    """Of "The root cause was a full disk.", it is "A full disk". JSON gives nothing."""
    line = answer.replace("*", "").strip().partition("\n")[0].strip('"“”. ')
    if line.startswith(NOT_WORDS):
        return ""
    if lead_in := LEAD_IN.match(line):
        line = line[lead_in.end() :].lstrip('"“')
    first_word = line.partition(" ")[0]
    return shorten(line[:1].upper() + line[1:] if first_word in {"a", "an", "the"} else line)


def _add_graph(proposal: Proposal, reply: object, text: str, part: Span) -> bool:
    """Whether the reply is sound: it is the JSON asked for, and its root causes aren't all lost."""
    try:
        said = GraphReply.model_validate_json(reply if isinstance(reply, str) else "")
    except ValidationError:
        return False
    names = {}
    for each in said.events[:MOST_EVENTS]:
        if span := _align(each.quote, text, part):
            role = "step" if each.role == "backup" else each.role
            event = _statement(text, span, each.label or "", role)
            needs = "any" if each.causes_each_enough else None
            event = event.model_copy(update={"suspected": each.suspected, "needs": needs})
            names[each.id] = proposal.add(event)
            if each.role == "backup":
                proposal.backups.add(names[each.id])
    for link in said.links[:MOST_LINKS]:
        if link.cause in names and link.effect in names and _align(link.quote, text, part):
            proposal.links.append((names[link.cause], names[link.effect]))
    roots = [each.id for each in said.events if each.role == "root-cause"]
    if roots and not proposal.category:
        proposal.category = said.category
    return not roots or any(root in names for root in roots)


def _align(quote: str, text: str, part: Span) -> Span | None:
    span = align(quote, text[slice(*part)])
    return (part[0] + span[0], part[0] + span[1]) if span else None


def _statement(text: str, span: Span, reworded: str, role: Role) -> Event:
    """Its label is the text's own words, unless the rewording keeps close to them."""
    label = shorten(reworded if is_faithful(reworded, text, span) else text[slice(*span)])
    return Event(id="m", start=span[0], end=span[1], label=label, mentions=(span,), role=role)
