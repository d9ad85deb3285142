"""A sweep is complete when each submitted part is announced and has all of its verdicts."""

from typing import Literal

from pydantic import Field

from butfor_shared import topics
from butfor_shared.messages.audits import Terms
from butfor_shared.messages.base import Message, is_unset
from butfor_shared.messages.documents import Event


class Progress(Message):
    sweep: str

    @property
    def topic(self) -> str:
        return topics.PROGRESS

    @property
    def key(self) -> str:
        return self.sweep


class Submitted(Progress):
    """How many parts a sweep has. A part is a document, or an item that has no document."""

    kind: Literal["submitted"] = "submitted"
    parts: int
    terms: Terms | None = Field(default=None, exclude_if=is_unset, description="An audit's.")


class Expected(Progress):
    """How many verdicts one part will give, zero included."""

    kind: Literal["expected"] = "expected"
    part: str
    document: str | None = Field(default=None, description="The id that its sender gave it.")
    version: str | None = Field(default=None, exclude_if=is_unset, description="The document's.")
    position: int = 0
    verdicts: int
    items: int | None = Field(default=None, exclude_if=is_unset, description="A document's.")
    events: tuple[Event, ...] = Field(default=(), description="Those that were detected.")
    note: str | None = Field(default=None, description="Why it could not be read, if so.")
    attempt: int = 0
    error: str | None = Field(
        default=None, exclude_if=is_unset, description="Why it failed. A retry replaces this."
    )
