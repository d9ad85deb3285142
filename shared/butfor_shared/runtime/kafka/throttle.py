"""Holds the renderer back while the stages after it are too far behind."""

import asyncio
import logging
from collections import Counter
from time import monotonic

from aiokafka.errors import KafkaError

from butfor_shared import topics
from butfor_shared.messages import Item
from butfor_shared.runtime.kafka import cluster
from butfor_shared.runtime.kafka.bus import Bus
from butfor_shared.runtime.kafka.catalogue import ARMS, Unreadable

log = logging.getLogger("butfor")

SHARED = [name(arm) for name in (topics.prompts, topics.replies) for arm in ARMS]
FIRST_PAIRS = 64
"""A document's later pairs may fill only half of a model's queue, to leave room for others."""
LOOK_EVERY_SECONDS, FRESH_FOR_SECONDS = 0.5, 0.75
LOOKS_FOR_A_MODEL = 3
"""A model's topics must be missing at so many looks before its items are given up."""


class Throttle:
    """An item for a model that is behind waits on that model's own topic, in nobody's way."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._behind = Counter[str]()
        """Each topic's unfinished records, at the last look."""
        self._let_through = Counter[str]()
        """The items that have gone towards each topic since then."""
        self._known: set[str] = set()
        self._looks, self._looked_at = 0, 0.0
        self._missed_at: dict[str, int] = {}
        """For a model with no topics: how many looks there had been when that was first seen."""
        self._wanted = asyncio.Event()

    def __call__(self, topic: str, item: Item) -> str | None:
        """The topic on which the item must wait, which may be its own. None lets it through."""
        self._wanted.set()
        models, most = item.sweep.models, self._bus.settings.kafka_most_behind
        if not all(map(self._has_topics, models)) or self._is_behind(SHARED, most):
            return topic
        if item.position[1] >= FIRST_PAIRS:
            most = max(1, most // 2)
        lanes = [topics.waiting(m) for m in models if self._is_behind([topics.requests(m)], most)]
        if lanes:
            return topic if topic in lanes else lanes[0]
        for name in (SHARED[0], *map(topics.requests, models)):
            self._let_through[name] += 1
        return None

    async def run(self) -> None:
        async with self._bus.consumer() as consumer:
            while True:
                await self._wanted.wait()
                self._wanted.clear()
                try:
                    await self._look(consumer)
                except (KafkaError, TimeoutError) as error:
                    log.warning("lag can't be read (%s)", type(error).__name__)
                await asyncio.sleep(LOOK_EVERY_SECONDS)

    async def _look(self, consumer: object) -> None:
        counted, parts = self._let_through.copy(), await cluster.partitions(self._bus)
        for name in (name for name in parts if name in SHARED or name.startswith("requests.")):
            self._behind[name] = await cluster.unfinished(self._bus, consumer, name, parts[name])
        self._let_through -= counted
        self._known = set(parts)
        self._looks += 1
        self._looked_at = monotonic()

    def _is_behind(self, names: list[str], most: int) -> bool:
        return sum(self._behind[name] + self._let_through[name] for name in names) >= most

    def _has_topics(self, model: str) -> bool:
        """False while a fresh look might yet find them."""
        if {topics.requests(model), topics.waiting(model)} <= self._known:
            self._missed_at.pop(model, None)
            return True
        looks = self._looks - self._missed_at.setdefault(model, self._looks)
        if looks >= LOOKS_FOR_A_MODEL and monotonic() - self._looked_at < FRESH_FOR_SECONDS:
            raise Unreadable(f"no gateway has ever served {model}; start one, then replay")
        return False
