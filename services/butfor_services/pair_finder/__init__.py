"""Document -> the pairs to judge, and how many verdicts they will give."""

from collections.abc import Iterator

from butfor_services.pair_finder.pairs import list_pairs, to_items
from butfor_shared import topics
from butfor_shared.ids import digest
from butfor_shared.messages import Document, Expected, Message, Sweep
from butfor_shared.methods import judges
from butfor_shared.runtime import Job, Route


class PairFinder:
    def __init__(self, default: Sweep) -> None:
        self._default = default

    def routes(self) -> list[Route]:
        return [Job(topics.DOCUMENTS, self.find_pairs, at_once=4)]

    async def find_pairs(self, document: Document) -> Iterator[Message]:
        return self._announce(document, document.sweep or self._default)

    def _announce(self, document: Document, sweep: Sweep) -> Iterator[Message]:
        pairs = list_pairs(document)
        part = digest(sweep.id, document.model_dump_json(exclude={"sweep", "done"}))
        yield Expected(
            sweep=sweep.id,
            part=part,
            document=document.id,
            verdicts=len(pairs) * len(judges(sweep, "pair")),
        )
        done = set(document.done)
        items = to_items(document, pairs, sweep, part)
        yield from (item for item in items if item.position[1] not in done)
