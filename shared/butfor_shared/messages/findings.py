"""What the graph-builder joins: a document, and then each verdict on its pairs."""

from typing import Literal, Self

from pydantic import Field

from butfor_shared import topics
from butfor_shared.ids import digest
from butfor_shared.messages.base import Message, is_unset
from butfor_shared.messages.documents import Document, Event, Published, Text
from butfor_shared.messages.sweeps import Sweep
from butfor_shared.messages.verdicts import Verdict

GRAPH_TASK = "identify"
"""Only the documents of this task get a graph."""


class GraphOpened(Message):
    """Tells the graph-builder what verdicts to wait for. It must arrive before any of them."""

    kind: Literal["graph-opened"] = "graph-opened"
    sweep: Sweep
    document: Text = Field(description="The document, less its pairs.")
    version: str
    published: Published | None = Field(default=None, exclude_if=is_unset)
    position: int
    detected: tuple[Event, ...] = Field(description="Its events, unless they were given.")
    items: int = Field(description="Its pairs, and the whole report if a model is to read it.")
    note: str | None = Field(description="Why it could not be read, if so.")

    @classmethod
    def of(
        cls,
        document: Document,
        sweep: Sweep,
        detected: tuple[Event, ...],
        items: int,
        note: str | None,
    ) -> Self:
        return cls(
            sweep=sweep,
            document=document.model_copy(update={"pairs": None}),
            version=document.version,
            published=document.published,
            position=document.position,
            detected=detected,
            items=items,
            note=note,
        )

    @property
    def topic(self) -> str:
        return topics.FINDINGS

    @property
    def key(self) -> str:
        return digest(self.sweep.id, self.position, self.document.id, self.version)


class Finding(Message):
    """A verdict, keyed by its document so that it reaches the replica that holds that graph."""

    kind: Literal["finding"] = "finding"
    verdict: Verdict

    @property
    def topic(self) -> str:
        return topics.FINDINGS

    @property
    def key(self) -> str:
        verdict = self.verdict
        return digest(verdict.sweep, verdict.position[0], verdict.document, verdict.version)
