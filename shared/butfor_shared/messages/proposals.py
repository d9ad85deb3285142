"""What models are asked about a whole report or story, and the graph that comes of it."""

from typing import Literal

from pydantic import Field

from butfor_shared.messages.base import Frozen
from butfor_shared.messages.documents import Event
from butfor_shared.messages.links import Link
from butfor_shared.messages.questions import Spans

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
    about: Spans = Field(default=(), description="The statement that it is about.")
    held: Spans = Field(default=(), description="The backups that it holds fixed.")
    shown: Spans = Field(default=(), description="The part of the text to show, if not all.")

    @property
    def name(self) -> str:
        """It has the offsets in it, so that an answer is never taken for another statement's."""
        fields = {"about": self.about, "held": self.held, "in": self.shown}
        places = (f"{word} {a}-{b}" for word, spans in fields.items() for a, b in spans)
        return " ".join([self.question, *places])


class Witness(Frozen):
    """What one model, or the keyless reading, gives as a report's root cause."""

    name: str
    root_cause: str | None = Field(description="Null if it finds that none is established.")
    span: tuple[int, int] | None = Field(default=None, description="Of its quote.")
    agrees: bool = Field(
        description="Whether that is a root cause of the graph, or both have none."
    )
    problem: str | None = Field(default=None, description="Why its replies were of no use, if so.")
    p_factual: float | None = Field(default=None, description="The models', for its root cause.")
    p_counterfactual: float | None = None


class Revision(Frozen):
    """What the models' answers change in a report's keyless graph."""

    witnesses: tuple[Witness, ...]
    root_causes: tuple[str, ...] | None = Field(
        default=None, description="Ids among `events`. Null if the keyless graph stands."
    )
    events: tuple[Event, ...] = ()
    links: tuple[Link, ...] = Field(
        default=(), description="With none, the keyless links are kept."
    )
