"""A document's graph: a line of graphs.jsonl, and a record on the topic `graphs`."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import Field

from butfor_shared import topics
from butfor_shared.excerpts import sentence_around
from butfor_shared.messages.base import Frozen, Message, is_unset
from butfor_shared.messages.documents import Event, Published, Text
from butfor_shared.messages.links import Chain, Link, chains_to, direct_steps, main_chain_from
from butfor_shared.messages.proposals import Witness
from butfor_shared.messages.sweeps import Method, Sweep

if TYPE_CHECKING:
    import networkx

MOST_ROOT_CAUSES = 3

Corrected = Literal["root-cause", "role", "link", "category", "group"]


class GraphJudge(Frozen):
    """Whose verdicts a graph is built from."""

    method: Method
    models: tuple[str, ...]


class Graph(Message):
    """Of those for one document and version, the latest that isn't `failed` wins."""

    kind: Literal["graph"] = "graph"
    id: str = Field(description="The document's.")
    events: list[Event]
    links: list[Link]
    root_causes: list[str] = Field(description="Event ids, best first.")
    quotes: dict[str, str] = Field(
        default_factory=dict, description="The sentence that tells each root cause, by event id."
    )
    note: str | None = Field(default=None, description="Why there are no links, if so.")
    category: str | None = Field(default=None, description="The kind of its first root cause.")
    witnesses: tuple[Witness, ...] = Field(
        default=(),
        exclude_if=is_unset,
        description="What each model, and the keyless reading, gave as the root cause.",
    )
    disagreement: str | None = Field(
        default=None, exclude_if=is_unset, description="Where the witnesses differ, in words."
    )
    corrected: tuple[Corrected, ...] = Field(
        default=(), exclude_if=is_unset, description="What the user's corrections changed."
    )
    judge: GraphJudge | None = None
    meta: Any = Field(default=None, description="The document's.")
    version: str | None = Field(default=None, description="A digest of what was analysed.")
    published: Published | None = Field(
        default=None,
        exclude_if=is_unset,
        description="A stream's: the timestamp and offset of its document. The largest is current.",
    )
    status: Literal["decided", "undecided", "failed"] = Field(
        default="decided", description="If it isn't decided, `note` says why."
    )
    sweep: str = ""
    position: int = Field(default=0, description="The document's place in the sweep's input.")
    attempt: int = 0

    @classmethod
    def failed(
        cls, document: Text, sweep: Sweep, position: int, reason: str, published: Published | None
    ) -> Self:
        return cls(
            id=document.id,
            events=[],
            links=[],
            root_causes=[],
            note=f"It could not be analysed: {reason}",
            meta=document.meta,
            version=document.version,
            published=published,
            status="failed",
            sweep=sweep.id,
            position=position,
            attempt=sweep.attempt,
        )

    @property
    def topic(self) -> str:
        return topics.GRAPHS

    @property
    def key(self) -> str:
        return self.id

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Pydantic's own copy would keep the old graph's cached labels and steps."""
        copy = super().model_copy(update=update, deep=deep)
        for cached in vars(copy).keys() - Graph.model_fields.keys():
            del vars(copy)[cached]
        return copy

    @property
    def has_roles(self) -> bool:
        """Detected events have them, and those that the user gave don't."""
        return any(event.role for event in self.events)

    @cached_property
    def labels(self) -> dict[str, str]:
        return {event.id: event.label or event.id for event in self.events}

    @cached_property
    def steps(self) -> dict[str, list[Link]]:
        """The links out of each event, less those that two others already account for."""
        return direct_steps(self.links)

    @cached_property
    def causes_without_action(self) -> list[str]:
        """The established root causes and contributing factors that no action addresses.

        It is empty unless it is known what each action addresses, as any may be the one.
        """
        actions = [event for event in self.events if event.role == "action"]
        if any(action.addresses_guessed or not action.addresses for action in actions):
            return []
        addressed = {name for action in actions for name in action.addresses}
        causes = [e for e in self.events if e.role in {"root-cause", "contributing"}]
        return [event.id for event in causes if not event.suspected and event.id not in addressed]

    def quotes_in(self, text: str) -> dict[str, str]:
        """What `quotes` should hold. A root cause in the user's own words has none."""
        events = {event.id: event for event in self.events}
        roots = (events[name] for name in self.root_causes)
        return {
            root.id: text[slice(*sentence_around(text, root.span))]
            for root in roots
            if root.start < root.end
        }

    def main_chain(self) -> Chain:
        """From the top root cause, the chain that best combines length and likelihood."""
        return main_chain_from(self.steps, self.root_causes[0]) if self.root_causes else ()

    def why(self, words: str, most: int = 5) -> list[Chain]:
        """The chains to events with these words in their label, from the root causes first."""
        targets = {name for name, label in self.labels.items() if words.lower() in label.lower()}
        return chains_to(self.steps, targets, self.root_causes, most)

    def to_mermaid(self) -> str:
        linked = dict.fromkeys(end for link in self.links for end in (link.cause, link.effect))
        nodes = {event: f"n{number}" for number, event in enumerate(linked)}
        lines = [f'  {node}["{_entities(self.labels[event])}"]' for event, node in nodes.items()]
        for link in self.links:
            weight = "" if link.probability is None else f"|{link.probability:.2f}|"
            lines.append(f"  {nodes[link.cause]} -->{weight} {nodes[link.effect]}")
        return "\n".join(["flowchart TD", *lines])

    def to_networkx(self) -> "networkx.DiGraph[str]":
        import networkx

        graph: networkx.DiGraph[str] = networkx.DiGraph(name=self.id, root_causes=self.root_causes)
        graph.add_nodes_from((e.id, e.model_dump(exclude={"id"})) for e in self.events)
        for link in self.links:
            graph.add_edge(link.cause, link.effect, probability=link.probability)
        return graph


def _entities(label: str) -> str:
    """Mermaid's codes for every character that could end a label or start markup."""
    return re.sub(r"[^\w .,'-]", lambda found: f"#{ord(found[0])};", " ".join(label.split()))
