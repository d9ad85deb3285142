"""Reads a model's proposal, and keeps only what the report has the words for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, ValidationError

from butfor_services.decision_aggregator.quotes import align
from butfor_shared.excerpts import Span, sentence_around
from butfor_shared.messages import Event, Role
from butfor_shared.sentences import split_sentences
from butfor_shared.words import share_found, stems

MOST_WORDS, MOST_EVENTS, MOST_LINKS = 40, 60, 120
IN_SENTENCE, IN_REPORT = 0.3, 0.6
"""A reworded label is kept if these shares of its words are in its sentence, and in the report."""
QUOTE_HEAD_START = 0.15


class RootCauseReply(BaseModel):
    root_cause: str
    quote: str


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
        return [e for e in self.events.values() if e.role == "root-cause" and not e.suspected]

    def add(self, event: Event) -> str:
        """Returns its id, or that of the event that already has these words."""
        for other in self.events.values():
            if (other.start, other.end) == (event.start, event.end):
                return other.id
        name = f"m{len(self.events) + 1}"
        self.events[name] = event.model_copy(update={"id": name})
        return name


def read_proposal(
    model: str, replies: Sequence[tuple[Span, object]], text: str, *, whole_graph: bool
) -> Proposal:
    """Each reply comes with the part of the text that it is about."""
    proposal, problems = Proposal(model), []
    add = _add_graph if whole_graph else _add_root_cause
    for part, reply in replies:
        try:
            if not add(proposal, reply if isinstance(reply, str) else "", text, part):
                problems.append("the report doesn't have the words that it quotes")
        except ValidationError:
            problems.append("its reply wasn't the JSON that was asked for")
    if problems and not proposal.root_causes:
        return Proposal(model, problem=problems[0])
    if whole_graph and not proposal.events:
        return Proposal(model, problem="it quotes nothing from the report")
    return proposal


def _add_root_cause(proposal: Proposal, reply: str, text: str, part: Span) -> bool:
    """A small model often names the cause well and quotes the wrong line, so both are aligned."""
    said = RootCauseReply.model_validate_json(reply)
    words, quoted = stems(said.root_cause), _align(said.quote, text, part)
    if not words:
        return True
    sentences = [(part[0] + a, part[0] + b) for a, b in split_sentences(text[slice(*part)])]
    spans = [quoted, *sentences] if quoted else sentences
    support = {span: share_found(words, stems(text[slice(*span)])) for span in spans}
    best = max(spans, key=lambda s: support[s] + QUOTE_HEAD_START * (s == quoted), default=None)
    if best is None or support[best] < IN_SENTENCE:
        return False
    if best != quoted and not _is_faithful(said.root_cause, text, best):
        return False
    proposal.add(_statement(text, best, said.root_cause, "root-cause"))
    return True


def _add_graph(proposal: Proposal, reply: str, text: str, part: Span) -> bool:
    """Whether any root cause that it gives is left, so that a lost one can't pass for none."""
    said, names = GraphReply.model_validate_json(reply), {}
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
    words = reworded if _is_faithful(reworded, text, span) else text[slice(*span)]
    label = " ".join(words.split()[:MOST_WORDS])
    return Event(id="m", start=span[0], end=span[1], label=label, mentions=(span,), role=role)


def _is_faithful(reworded: str, text: str, span: Span) -> bool:
    words, near = stems(reworded), stems(text[slice(*sentence_around(text, span))])
    return (
        len(reworded.split()) <= MOST_WORDS
        and share_found(words, near) >= IN_SENTENCE
        and share_found(words, stems(text)) >= IN_REPORT
    )
