"""Tells work that is lost from work that is only slow."""

from collections import deque
from typing import Any

from butfor_shared import topics
from butfor_shared.runtime.kafka import cluster
from butfor_shared.runtime.kafka.bus import Bus
from butfor_shared.runtime.kafka.catalogue import TOPICS, all_topics, family
from butfor_shared.runtime.kafka.offsets import handled_up_to

ROUNDS = 8
"""More than any item takes: its answers can call for further questions, which go round again."""


class Tracer:
    """Goes down the pipeline behind the last record, waiting for each topic to be worked off.

    A record is finished only when its outputs are on the next topic. So once the tracer is
    through, whatever was on its way when it set out has arrived, or never will.
    """

    def __init__(self, bus: Bus, consumer: Any, models: tuple[str, ...]) -> None:
        self._bus, self._consumer = bus, consumer
        order = list(TOPICS)
        worked = [t for t in all_topics(models) if TOPICS[family(t)].group]
        worked.remove(topics.DEAD_LETTERS)
        self._route = sorted(worked, key=lambda topic: order.index(family(topic)))
        self.last_commits: dict[Any, Any] = {}
        """Those of the topic that stops it. They change whenever its service finishes anything."""
        self.start_again()

    def start_again(self) -> None:
        self._ahead = deque(self._route * ROUNDS)
        self._ends: dict[Any, int] = {}

    async def advance(self) -> str | None:
        """Goes as far as it can without waiting. Gives the topic that stops it, if any does."""
        parts = await cluster.partitions(self._bus)
        while self._ahead:
            topic = self._ahead[0]
            if topic in parts and not await self._is_worked_off(topic, parts[topic]):
                return topic
            self._ahead.popleft()
            self._ends = {}
        return None

    async def unserved(self) -> str | None:
        """The first topic that holds work, and that no replica reads."""
        parts = await cluster.partitions(self._bus)
        for topic in filter(parts.__contains__, self._route):
            is_served = await cluster.is_served(self._bus, topic)
            if not is_served and await cluster.unfinished(
                self._bus, self._consumer, topic, parts[topic]
            ):
                return topic
        return None

    async def _is_worked_off(self, topic: str, parts: list[Any]) -> bool:
        self._ends = self._ends or await self._consumer.end_offsets(parts)
        starts = await self._consumer.beginning_offsets(list(self._ends))
        commits = self.last_commits = await cluster.commits(self._bus, topic, list(self._ends))
        return all(
            max(starts[part], handled_up_to(*commits[part])) >= end
            for part, end in self._ends.items()
        )
