from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, model_validator

from butfor_shared import topics
from butfor_shared.ids import digest
from butfor_shared.messages.base import Frozen, Message, is_unset
from butfor_shared.messages.questions import Evidence
from butfor_shared.messages.sweeps import Sweep
from butfor_shared.sentences import Span

LONGEST_TEXT, MOST_EVENTS = 500_000, 10_000
CHECKED = {"checked": True}
"""The context in which to read back a document that has already been validated."""

Published = tuple[int, int]
"""The timestamp and the offset of a stream's record. A later edit has a larger pair."""

Role = Literal["root-cause", "trigger", "contributing", "step", "impact", "response", "action"]
CAUSES: tuple[Role, ...] = ("root-cause", "trigger", "contributing", "step")
AFTERMATH: tuple[Role, ...] = ("response", "action")
"""Events with these roles are in no link."""


class Block(Frozen):
    """A part of the text that its file set apart. What is in no block is a paragraph.

    `rejected` is struck out or unticked, in a text that is kept as it was given.
    """

    kind: Literal["heading", "item", "row", "code", "caption", "rejected"]
    start: int
    end: int
    level: int = Field(default=0, description="Of a heading or a nested item, from 1.")


class Event(Frozen):
    """A mention of an event: text[start:end], counted in characters."""

    id: str = Field(min_length=1)
    start: int
    end: int
    label: str | None = Field(default=None, description="Words that name it to a reader.")
    mentions: tuple[tuple[int, int], ...] = Field(default=(), description="Its phrases' offsets.")
    fault: float | None = Field(
        default=None,
        exclude_if=is_unset,
        description="How much a detected event reads like the thing that went wrong, 0 to 1.",
    )
    role: Role | None = Field(default=None, exclude_if=is_unset, description="Null if given.")
    suspected: bool = Field(
        default=False, exclude_if=is_unset, description="The text only suspects it."
    )
    probability: float | None = Field(
        default=None, exclude_if=is_unset, description="That it is a root cause."
    )
    addresses: tuple[str, ...] = Field(
        default=(), exclude_if=is_unset, description="For an action: the events that it is about."
    )
    addresses_guessed: bool = Field(
        default=False,
        exclude_if=is_unset,
        description="The keyless reading chose `addresses`, and is often wrong in both directions.",
    )
    needs: Literal["all", "any"] | None = Field(
        default=None,
        exclude_if=is_unset,
        description="Whether its causes were all needed or each enough, if that is known.",
    )
    backups: tuple[str, ...] = Field(
        default=(),
        exclude_if=is_unset,
        description="Events that would have brought it about, had its causes not.",
    )

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def spans(self) -> tuple[Span, ...]:
        """Every place where the text tells of it, its own quote first."""
        return tuple(dict.fromkeys([self.span, *self.mentions]))

    @property
    def is_root_cause(self) -> bool:
        """One that the text establishes, and doesn't only suspect."""
        return self.role == "root-cause" and not self.suspected


class Pair(Frozen):
    """Two events to judge, with an optional label and direction."""

    a: str
    b: str
    causal: bool | None = None
    cause: str | None = None
    slices: dict[str, str] = Field(default_factory=dict)

    @property
    def label(self) -> bool | None:
        return True if self.cause else self.causal


class Text(Frozen):
    """A document as users write it: one line of JSON Lines."""

    id: str = Field(min_length=1)
    text: str
    blocks: tuple[Block, ...] = Field(
        default=(), exclude_if=is_unset, description="Headings, lists, tables and code, in order."
    )
    events: tuple[Event, ...] | None = Field(default=None, description="Default: detected.")
    pairs: tuple[Pair, ...] | None = Field(default=None, description="Default: all pairs.")
    group: str | None = Field(default=None, description="Keeps related documents in one fold.")
    meta: Any = Field(default=None, description="Passed through to the verdicts.")

    @property
    def version(self) -> str:
        """A digest of what is analysed. An edit changes it, and a change to `meta` does not."""
        return digest(self.model_dump_json(include=Text.model_fields.keys() - {"id", "meta"}))

    @model_validator(mode="after")
    def _refuse_contradictions(self, info: ValidationInfo) -> Self:
        if info.context is CHECKED:
            return self
        if problems := [*self._event_problems(), *self._pair_problems()]:
            raise ValueError("\n".join(problems))
        return self

    def _event_problems(self) -> Iterator[str]:
        if len(self.text) > LONGEST_TEXT:
            yield f"its text has {len(self.text):,} characters, over {LONGEST_TEXT:,}; split it"
        events = self.events or ()
        if len(events) > MOST_EVENTS:
            yield f"it has {len(events):,} events, over {MOST_EVENTS:,}; split it"
        for name, count in Counter(event.id for event in events).items():
            if count > 1:
                yield f"event id {name!r} is used {count} times; give each event its own"
        for event in events:
            if not 0 <= event.start < event.end <= len(self.text):
                yield (
                    f"event {event.id!r} has offsets {event.start}-{event.end}, outside the text; "
                    f"they count characters and need 0 <= start < end <= {len(self.text)}"
                )
            elif self.text[event.start : event.end].isspace():
                yield f"event {event.id!r} covers only white space; check its offsets"

    def _pair_problems(self) -> Iterator[str]:
        known = {event.id for event in self.events or ()}
        seen = set()
        for pair in self.pairs or ():
            name, ends = f"pair ({pair.a}, {pair.b})", frozenset((pair.a, pair.b))
            for unknown in sorted(ends - known):
                yield f'{name} names the unknown event {unknown!r}; add it to "events"'
            if pair.a == pair.b:
                yield f"{name} needs two different events"
            if ends in seen:
                yield f'{name} is a duplicate; list it once, and give its direction as "cause"'
            if pair.cause is not None and (pair.cause not in ends or pair.causal is False):
                yield f'{name} has "cause": {pair.cause!r}; it must be a or b of a causal pair'
            seen.add(ends)


class Document(Text, Message):
    """A text to judge. Without a sweep, it gets the pair-finder's defaults."""

    kind: Literal["document"] = "document"
    sweep: Sweep | None = None
    task: str = "identify"
    position: int = Field(default=0, description="Its place in the sweep's input.")
    done: tuple[int, ...] = Field(default=(), description="Places of pairs not to ask again.")
    base_rate: float | None = Field(
        default=None,
        gt=0,
        lt=1,
        exclude_if=is_unset,
        description="A suite's share of causal pairs. Default: the sweep's.",
    )
    held_out: bool = Field(
        default=False,
        exclude_if=is_unset,
        description="Asks for weights that never saw the EventStoryLine topic in `group`.",
    )
    published: Published | None = Field(
        default=None, exclude_if=is_unset, description="Set by the pair-finder, as it reads it."
    )
    known: dict[int, tuple[Evidence, ...]] | None = Field(
        default=None, exclude_if=is_unset, description="Earlier attempts' answers, by place."
    )

    @property
    def topic(self) -> str:
        return topics.DOCUMENTS

    @property
    def key(self) -> str:
        return self.id
