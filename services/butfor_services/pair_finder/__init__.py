"""Document -> its events, the pairs to judge with the encoder's scores, and how many verdicts."""

from collections.abc import Iterator

from butfor_services.pair_finder.pairs import Found, given_pairs, part_id, to_items
from butfor_services.pair_finder.scoring import needs_encoder, read
from butfor_shared import topics
from butfor_shared.local import run_locally
from butfor_shared.messages import Document, Expected, Message, Sweep
from butfor_shared.messages.findings import GRAPH_TASK, GraphOpened
from butfor_shared.methods import judges
from butfor_shared.runtime import Job, Route


class PairFinder:
    def __init__(self, default: Sweep) -> None:
        self._default = default

    def routes(self) -> list[Route]:
        return [Job(topics.DOCUMENTS, self.find_pairs, at_once=4)]

    async def find_pairs(self, document: Document) -> Iterator[Message]:
        sweep = document.sweep or self._default
        if needs_encoder(sweep.methods, has_events=document.events is not None):
            return _announce(document, sweep, await run_locally(read, document, sweep))
        return _announce(document, sweep, Found(given_pairs(document)))


def _announce(document: Document, sweep: Sweep, found: Found) -> Iterator[Message]:
    part = part_id(document, sweep)
    # Whoever says that some pairs are done has their verdicts, and has opened the graph.
    if document.task == GRAPH_TASK and not document.done:
        yield GraphOpened.of(document, sweep, found.events, len(found.pairs), found.note)
    yield Expected(
        sweep=sweep.id,
        part=part,
        position=document.position,
        document=document.id,
        version=document.version,
        attempt=sweep.attempt,
        verdicts=len(found.pairs) * len(judges(sweep, "pair")),
        events=found.events,
        note=found.note,
    )
    done = set(document.done)
    items = to_items(document, found, sweep, part)
    yield from (item for item in items if item.position[1] not in done)
