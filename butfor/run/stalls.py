"""Finds out why a sweep on Kafka makes no progress, so that its command never waits for ever."""

import logging
from time import monotonic
from typing import Any, NamedTuple

from aiokafka.errors import KafkaError

from butfor_shared import topics
from butfor_shared.messages import Sweep
from butfor_shared.runtime.kafka.bus import Bus
from butfor_shared.runtime.kafka.catalogue import TOPICS, family
from butfor_shared.runtime.kafka.dead_letters import pending
from butfor_shared.runtime.kafka.tracer import Tracer

log = logging.getLogger("butfor")

LOOK_EVERY_SECONDS, WARN_EVERY_SECONDS = 3.0, 30.0
MOST_REASONS = 5
WAIT_FOR_MODELS = {topics.ITEMS, "waiting.*", "requests.*"}
LONGER_IF_RUNNING = 3
"""Times `patience`: a service that is running may only be reading a very long document."""


class Stall(NamedTuple):
    reason: str
    is_loss: bool
    """Whether the work is gone. Otherwise it waits on Kafka."""


class Stalls:
    """A slow model is no stall, however slow: its gateway has time limits of its own."""

    def __init__(self, bus: Bus, consumer: Any, sweep: Sweep) -> None:
        self._bus, self._sweep = bus, sweep
        self._tracer = Tracer(bus, consumer, sweep.models)
        self.note_progress()

    def note_progress(self) -> None:
        self._tracer.start_again()
        self._looked_at = self._warned_at = self._well_at = monotonic()

    async def look(self) -> Stall | None:
        if monotonic() - self._looked_at < LOOK_EVERY_SECONDS:
            return None
        commits, patience = self._tracer.last_commits, self._bus.settings.patience
        try:
            topic = await self._tracer.advance()
            if topic is None:
                return Stall(await self._why_lost(), is_loss=True)
            unserved = await self._tracer.unserved()
            obstacle = unserved and f"no {_reader(unserved)} reads `{unserved}`"
            if not obstacle and family(topic) not in WAIT_FOR_MODELS:
                if commits == self._tracer.last_commits:
                    obstacle = f"the {_reader(topic)} has finished nothing; see its log"
                patience *= LONGER_IF_RUNNING
        except (KafkaError, TimeoutError) as error:
            obstacle = f"Kafka doesn't answer ({type(error).__name__})"
        now = self._looked_at = monotonic()
        if not obstacle:
            self._well_at = self._warned_at = now
        elif now - self._well_at > patience:
            return Stall(f"for {patience:g} s, {obstacle}", is_loss=False)
        elif now - self._warned_at > WARN_EVERY_SECONDS:
            self._warned_at = now
            log.warning("Waiting: %s", obstacle)
        return None

    async def _why_lost(self) -> str:
        sweep = self._sweep.id.encode()
        letters = [f"`{d.topic}`: {d.reason}" async for d in pending(self._bus) if sweep in d.value]
        if letters:
            reasons = "; ".join(list(dict.fromkeys(letters))[-MOST_REASONS:])
            return f"{len(letters)} of its messages are dead letters ({reasons})"
        return (
            "some of its work is on no topic: it has passed kafka_retention_hours, is a dead "
            "letter, or was split when partitions were added"
        )


def _reader(topic: str) -> str | None:
    return TOPICS[family(topic)].group
