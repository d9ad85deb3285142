"""A line of graphs.jsonl."""

import re
from collections import defaultdict
from functools import cached_property
from heapq import heappop, heappush
from typing import TYPE_CHECKING

from pydantic import Field

from butfor_shared.messages import Event, Frozen

if TYPE_CHECKING:
    import networkx


class Link(Frozen):
    cause: str
    effect: str
    probability: float | None
    cause_span: tuple[int, int] = Field(description="The mention that the verdict was about.")
    effect_span: tuple[int, int]
    verdict: str

    @property
    def strength(self) -> float:
        return 1.0 if self.probability is None else self.probability


Chain = tuple[Link, ...]


class Graph(Frozen):
    id: str
    events: list[Event]
    links: list[Link]
    root_causes: list[str] = Field(description="Event ids, best first.")
    note: str | None = Field(default=None, description="Why there are no links, if so.")

    @cached_property
    def labels(self) -> dict[str, str]:
        return {event.id: event.label or event.id for event in self.events}

    @cached_property
    def effects(self) -> dict[str, list[Link]]:
        """The links out of each event, strongest first."""
        effects = defaultdict(list)
        for link in sorted(self.links, key=lambda link: -link.strength):
            effects[link.cause].append(link)
        return dict(effects)

    def chains_from(self, cause: str, weakest: float = 0.01) -> dict[str, tuple[float, Chain]]:
        """The likeliest chain to each event that `cause` leads to, with its probability."""
        found: dict[str, tuple[float, Chain]] = {}
        queue: list[tuple[float, str, str, Chain]] = [(-1.0, cause, "", ())]
        while queue:
            strength, event, _, chain = heappop(queue)
            if event not in found and -strength >= weakest:
                found[event] = -strength, chain
                for link in self.effects.get(event, ()):
                    heappush(queue, (strength * link.strength, link.effect, event, (*chain, link)))
        del found[cause]
        return found

    def main_chain(self) -> Chain:
        """From the top root cause, the chain that best combines length and likelihood."""
        chains = self.chains_from(self.root_causes[0], 0).values() if self.root_causes else ()
        return max(chains, key=lambda c: c[0] * len(c[1]) ** 2, default=(0, ()))[1]

    def why(self, words: str, most: int = 5) -> list[Chain]:
        """The likeliest chains that lead to events with these words in their label."""
        targets = {name for name, label in self.labels.items() if words.lower() in label.lower()}
        chains = [
            (strength * len(chain) * (1 + (cause in self.root_causes[:3])), chain)
            for cause in self.effects.keys() - targets
            for effect, (strength, chain) in self.chains_from(cause).items()
            if effect in targets
        ]
        kept: list[Chain] = []
        for _, chain in sorted(chains, key=lambda entry: (-entry[0], entry[1][0].verdict)):
            if not any(set(chain) <= set(other) or set(other) <= set(chain) for other in kept):
                kept.append(chain)
        return kept[:most]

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
