"""Document -> its events, the pairs to judge with the encoder's scores, and how many verdicts."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from butfor_services.pair_finder.checking import check_summaries
from butfor_services.pair_finder.pairs import Found, given_pairs, part_id, to_items
from butfor_services.pair_finder.reports import report_items
from butfor_services.pair_finder.scoring import load_models, needs_encoder, read
from butfor_shared import topics
from butfor_shared.local import cores
from butfor_shared.messages import Document, Expected, Graph, Message, Sweep
from butfor_shared.messages.findings import GRAPH_TASK, GraphOpened
from butfor_shared.methods import judges
from butfor_shared.runtime import Job

LONG_TEXT = 4000
"""Characters. Longer texts have their own threads, so short ones never queue behind them."""


class PairFinder:
    def __init__(self, default: Sweep) -> None:
        self._default, self._loading = default, asyncio.Lock()
        self._short_texts = ThreadPoolExecutor(cores(), "butfor-short-text")
        self._long_texts = ThreadPoolExecutor(cores(), "butfor-long-text")

    def routes(self) -> list[Job]:
        at_once = max(32, 2 * cores())
        return [
            Job(topics.DOCUMENTS, self.find_pairs, at_once, on_failure=self.fail),
            Job(topics.SUMMARIES, check_summaries, at_once=4),
        ]

    async def find_pairs(self, document: Document) -> Iterator[Message]:
        sweep = document.sweep or self._default
        has_events = document.events is not None
        if not needs_encoder(sweep.methods, has_events=has_events):
            return _announce(document, sweep, None)
        # One at a time, or each thread would load a copy of its own.
        async with self._loading:
            await asyncio.to_thread(
                load_models, for_reports=not has_events, for_given_events=has_events
            )
        threads = self._long_texts if len(document.text) > LONG_TEXT else self._short_texts
        found = await asyncio.get_running_loop().run_in_executor(threads, read, document, sweep)
        return _announce(document, sweep, found)

    def fail(self, document: Document, reason: str) -> Iterator[Message]:
        sweep = document.sweep or self._default
        yield Expected(
            sweep=sweep.id,
            part=part_id(document, sweep),
            position=document.position,
            document=document.id,
            attempt=sweep.attempt,
            verdicts=0,
            error=reason,
        )
        if document.task == GRAPH_TASK:
            yield Graph.failed(document, sweep, document.position, reason, document.published)


def _announce(document: Document, sweep: Sweep, found: Found | None) -> Iterator[Message]:
    """Given pairs are listed only when their turn comes, since they can be millions."""
    found = found or Found(given_pairs(document))
    part = part_id(document, sweep)
    reports = report_items(document, found, sweep, part)
    count = len(found.pairs) + len(reports)
    # Whoever says that some items are done has their verdicts, and opens the graph with them.
    if document.task == GRAPH_TASK and not document.done:
        yield GraphOpened.of(document, sweep, found.events, count, found.note)
    yield Expected(
        sweep=sweep.id,
        part=part,
        position=document.position,
        document=document.id,
        version=document.version,
        attempt=sweep.attempt,
        verdicts=len(found.pairs) * len(judges(sweep, "pair"))
        + len(reports) * len(judges(sweep, "report")),
        items=count,
        events=found.events,
        note=found.note,
    )
    done = set(document.done)
    items = chain(to_items(document, found, sweep, part), reports)
    yield from (item for item in items if item.position[1] not in done)
