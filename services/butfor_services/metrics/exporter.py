"""Keeps recent sweeps' gauges up to date, away from the event loop and from scrapes."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from threading import Event
from time import monotonic, thread_time
from typing import NamedTuple

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from butfor_services.metrics.activity import Activity
from butfor_services.metrics.labels import shorten
from butfor_services.metrics.ledger import Ledger
from butfor_shared.database import open_database
from butfor_shared.telemetry import Reading, SweepGauge

log = logging.getLogger("butfor")

LOOK_EVERY_SECONDS = 2.0
REST_FACTOR = 9
"""A sweep is left alone for this many times the processor time that reading it took."""
MOST_READINGS = 5000


class Snapshot(NamedTuple):
    version: int
    rests_until: float
    readings: list[Reading]


class Exporter(Collector):
    def __init__(
        self, path: Path, activity: Activity, read: Callable[[Ledger, str], Iterable[Reading]]
    ) -> None:
        self._path, self._activity, self._read = path, activity, read
        self._snapshots: dict[str, Snapshot] = {}
        self._stopping = Event()

    def collect(self) -> Iterator[GaugeMetricFamily]:
        families: dict[SweepGauge, GaugeMetricFamily] = {}
        for sweep, snapshot in self._snapshots.items():
            for gauge, labels, value in snapshot.readings:
                if gauge not in families:
                    names = ("sweep", *gauge.labels)
                    families[gauge] = GaugeMetricFamily(gauge.name, gauge.meaning, labels=names)
                families[gauge].add_metric([*map(shorten, (sweep, *labels))], value)
        yield from families.values()

    async def run(self) -> None:
        try:
            while True:
                await self.refresh()
                await asyncio.sleep(LOOK_EVERY_SECONDS)
        finally:
            self._stopping.set()

    async def refresh(self) -> None:
        recent = self._activity.recent()
        self._snapshots = {s: kept for s, kept in self._snapshots.items() if s in recent}
        for sweep, version in recent.items():
            last = self._snapshots.get(sweep)
            if last is None or (last.version != version and last.rests_until <= monotonic()):
                self._snapshots[sweep] = await asyncio.to_thread(self._snapshot, sweep, version)

    def _snapshot(self, sweep: str, version: int) -> Snapshot:
        start = thread_time()
        readings = self._take(sweep)
        return Snapshot(version, monotonic() + REST_FACTOR * (thread_time() - start), readings)

    def _take(self, sweep: str) -> list[Reading]:
        """One sweep's odd verdicts must not end the service, which would meet them again."""
        try:
            with closing(open_database(self._path)) as database:
                # A thread can't be cancelled, but its query can be made to fail.
                database.set_progress_handler(self._stopping.is_set, 10_000)
                return list(islice(self._read(Ledger(database), sweep), MOST_READINGS))
        except Exception as error:
            if not self._stopping.is_set():
                log.error("sweep %s has no gauges (%s)", shorten(sweep), type(error).__name__)
            return []
