"""Publishes an audit's assessments when its sweep ends, away from the event loop."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import closing
from pathlib import Path

from butfor_services.metrics.activity import Activity
from butfor_services.metrics.labels import shorten
from butfor_services.metrics.ledger import Ledger
from butfor_services.metrics.summary import Summary
from butfor_shared.database import open_database
from butfor_shared.messages import Message
from butfor_shared.messages.audits import Assessed

log = logging.getLogger("butfor")

LOOK_EVERY_SECONDS = 2.0


class Assessor:
    """A sweep is assessed again if it changes, as by a retry, or if the service restarts."""

    def __init__(
        self,
        path: Path,
        activity: Activity,
        publish: Callable[[Iterable[Message]], Awaitable[object]],
    ) -> None:
        self._path, self._activity, self._publish = path, activity, publish
        self._seen: dict[str, int] = {}

    async def run(self) -> None:
        while True:
            await self.refresh()
            await asyncio.sleep(LOOK_EVERY_SECONDS)

    async def refresh(self) -> None:
        recent = self._activity.recent()
        for sweep, version in recent.items():
            if self._seen.get(sweep) == version:
                continue
            if assessed := await asyncio.to_thread(self._try_to_assess, sweep):
                await self._publish([assessed])
        self._seen = recent

    def _try_to_assess(self, sweep: str) -> Assessed | None:
        """One sweep's odd verdicts must not end the service, which would meet them again."""
        try:
            with closing(open_database(self._path)) as database:
                return assess_sweep(Ledger(database), sweep)
        except Exception as error:
            log.error("sweep %s can't be assessed (%s)", shorten(sweep), type(error).__name__)
            return None


def assess_sweep(ledger: Ledger, sweep: str) -> Assessed | None:
    """None unless the sweep is an audit's, and has ended."""
    terms = ledger.terms(sweep)
    if terms is None or not (progress := ledger.progress(sweep)).has_ended(with_graphs=False):
        return None
    summary = Summary()
    for verdict in ledger.verdicts(sweep):
        summary.add(verdict)
    complete = not progress.has_failures
    assessments = summary.assessments(terms, complete=complete)
    return Assessed(sweep=sweep, complete=complete, terms=terms, assessments=assessments)
