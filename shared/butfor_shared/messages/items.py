from typing import Any, Literal

from pydantic import Field

from butfor_shared import topics
from butfor_shared.messages.base import Frozen, Message, is_unset
from butfor_shared.messages.calibrations import Scores
from butfor_shared.messages.documents import Event
from butfor_shared.messages.proposals import FollowUp, Report, Story
from butfor_shared.messages.questions import Evidence
from butfor_shared.messages.summaries import Assignment, GivenSummary, Summaries
from butfor_shared.messages.sweeps import Sweep


class EventPair(Frozen):
    kind: Literal["pair"] = "pair"
    document: str
    version: str | None = Field(default=None, exclude_if=is_unset, description="The document's.")
    a: Event
    b: Event
    a_text: str
    b_text: str
    distance: int = Field(description="Words from the start of one event to that of the other.")
    label: bool | None = None
    label_cause: str | None = None
    scores: Scores | None = None
    note: str | None = Field(default=None, description="Why the encoder gave no scores.")

    @property
    def in_text_order(self) -> tuple[Event, Event]:
        a_first = (self.a.start, self.a.end) <= (self.b.start, self.b.end)
        return (self.a, self.b) if a_first else (self.b, self.a)


class Scenario(Frozen):
    """Evidence on whether a treatment or an act has an effect."""

    kind: Literal["contingency", "superstition"]
    cause: str
    outcome: str
    setting: str = ""
    published: str = Field(default="", description="The item's own question, if it has one.")
    label: bool = Field(default=False, description="Whether the effect is real.")
    truth: float | None = Field(default=0, description="The effect in points, if it is known.")


class Abstract(Frozen):
    kind: Literal["headline"] = "headline"
    persona: str
    label: bool = Field(
        default=False,
        exclude_if=is_unset,
        description="Whether the study was an experiment, so that a causal headline is right.",
    )


class Item(Message):
    """One thing to decide."""

    kind: Literal["item"] = "item"
    id: str
    case: str = Field(description="The same for this item in every sweep.")
    sweep: Sweep
    task: str
    text: str
    subject: EventPair | Scenario | Abstract | Report | Story | GivenSummary | Assignment = Field(
        discriminator="kind"
    )
    position: tuple[int, int] = (0, 0)
    slices: dict[str, str] = Field(default_factory=dict)
    group: str | None = None
    meta: Any = None
    known: tuple[Evidence, ...] = Field(
        default=(), exclude_if=is_unset, description="Earlier attempts' answers, not to ask again."
    )
    follow_ups: tuple[FollowUp, ...] = Field(
        default=(), exclude_if=is_unset, description="What the answers in `known` call for."
    )

    @property
    def topic(self) -> str:
        is_unchecked = isinstance(self.subject, Summaries) and self.subject.unchecked
        return topics.SUMMARIES if is_unchecked else topics.ITEMS

    @property
    def key(self) -> str:
        """A document's pairs stay together, so that its passage is still cached for each."""
        return self.subject.document if isinstance(self.subject, EventPair) else self.id


class Opened(Message):
    """Tells the aggregator what evidence to wait for. It must arrive before any of it."""

    kind: Literal["opened"] = "opened"
    item: Item = Field(description="The item, less its text unless follow-ups may need it.")
    expected: tuple[tuple[str, str, str], ...] = Field(description="Variant, question and model.")
    error: str | None = Field(
        default=None, exclude_if=is_unset, description="Why all of its verdicts are to fail."
    )

    @property
    def topic(self) -> str:
        return topics.EVIDENCE

    @property
    def key(self) -> str:
        return self.item.id
