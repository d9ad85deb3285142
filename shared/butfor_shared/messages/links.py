"""Links between events, and the chains that they form."""

from collections.abc import Iterable, Mapping
from heapq import heappop, heappush

from pydantic import Field

from butfor_shared.messages.base import Frozen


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
Effects = Mapping[str, list[Link]]


def by_cause(links: Iterable[Link]) -> dict[str, list[Link]]:
    """The links out of each event, strongest first."""
    effects: dict[str, list[Link]] = {}
    for link in sorted(links, key=lambda link: -link.strength):
        effects.setdefault(link.cause, []).append(link)
    return effects


def chains_from(effects: Effects, cause: str) -> dict[str, tuple[float, Chain]]:
    """The likeliest chain to each event that `cause` leads to, with its probability."""
    found: dict[str, tuple[float, Chain]] = {}
    queue: list[tuple[float, str, str, Chain]] = [(-1.0, cause, "", ())]
    while queue:
        strength, event, _, chain = heappop(queue)
        if event not in found and (-strength >= 0.01 or len(chain) == 1):
            found[event] = -strength, chain
            for link in effects.get(event, ()):
                if link.effect not in found:
                    heappush(queue, (strength * link.strength, link.effect, event, (*chain, link)))
    del found[cause]
    return found


def leads_to(effects: Effects, cause: str, effect: str, weakest: float) -> bool:
    seen, queue = {cause}, [cause]
    for event in queue:
        for link in effects.get(event, ()):
            if link.strength >= weakest and link.effect not in seen:
                if link.effect == effect:
                    return True
                seen.add(link.effect)
                queue.append(link.effect)
    return False
