"""What models are asked about a whole report or story, and the graph that comes of it."""

from typing import Literal

from pydantic import Field

from butfor_shared.excerpts import overlap
from butfor_shared.ids import digest
from butfor_shared.messages.base import Frozen
from butfor_shared.messages.documents import Event
from butfor_shared.messages.links import Link

KEYLESS = "keyless"
"""The name, among the witnesses, of the reading that needs no model."""


class Report(Frozen):
    """A raw report, whose graph the models propose."""

    kind: Literal["report"] = "report"
    document: str
    version: str
    events: tuple[Event, ...] = Field(description="The keyless reading's.")


class Story(Frozen):
    """A question about what caused what, in words that need not be the text's own."""

    kind: Literal["story"] = "story"
    question: str
    cause: str
    outcome: str
    label: bool | None = None


class FollowUp(Frozen):
    """A question that earlier answers call for."""

    question: str
    variant: str
    models: tuple[str, ...]
    about: str = Field(default="", description="The statement that it is about.")
    held: tuple[str, ...] = Field(default=(), description="The backups that it holds fixed.")
    part: int = Field(default=0, description="Which part of a long report it shows.")

    @property
    def name(self) -> str:
        """It covers the words, so that an answer is never taken for another statement's."""
        return f"{self.question} {digest(self.part, self.about, *self.held)[:12]}"

    @staticmethod
    def is_name(question: str) -> bool:
        """No first question has a space in its name."""
        return " " in question


class Witness(Frozen):
    """What one model, or the keyless reading, gives as a report's root cause."""

    name: str
    root_cause: str | None = Field(description="Null if it finds that none is established.")
    span: tuple[int, int] | None = Field(default=None, description="Of its quote.")
    agrees: bool = Field(description="Whether the graph has that first, or both have none.")
    problem: str | None = Field(default=None, description="Why its replies were of no use, if so.")
    p_factual: float | None = Field(default=None, description="The models', for its root cause.")
    p_counterfactual: float | None = None


class Revision(Frozen):
    """What the models' answers change in a report's keyless graph."""

    witnesses: tuple[Witness, ...]
    root_causes: tuple[str, ...] | None = Field(
        default=None, description="Ids among `events`. Null if the keyless graph stands."
    )
    events: tuple[Event, ...] = Field(
        default=(), description="A whole graph's, or, with no impact among them, only root causes."
    )
    links: tuple[Link, ...] = ()
    category: str | None = None


def is_same(first: Event, second: Event) -> bool:
    """Whether they are told by the same words, in any of their mentions."""
    firsts, seconds = ((*e.mentions, (e.start, e.end)) for e in (first, second))
    return any(overlap(a, b) >= 0.5 for a in firsts for b in seconds)


def link_between(cause: Event, effect: Event, probability: float | None, verdict: str) -> Link:
    return Link(
        cause=cause.id,
        effect=effect.id,
        probability=probability,
        cause_span=(cause.start, cause.end),
        effect_span=(effect.start, effect.end),
        verdict=verdict,
    )
