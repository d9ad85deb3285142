"""Files and suites -> documents and items."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from itertools import chain
from math import comb
from typing import Annotated, Self

from pydantic import Field, TypeAdapter

from butfor_services.dataset_producer.cases import Case
from butfor_shared.messages import Document, Expected, Message, Submitted, Sweep
from butfor_shared.methods import judges

Part = Document | Case
Tagged = Annotated[Part, Field(discriminator="kind")]
Settled = Callable[[int, int], Iterable[int]]
"""Given a part's position and the verdicts per item, the places of its settled items."""


class Source:
    """A sweep's input, read in full and checked before any of it is published.

    It waits in a private temporary file, so that memory doesn't grow with it.
    """

    def __init__(self) -> None:
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        self._hash = sha256()
        self.parts = self.unlabelled = self.without_events = 0
        self.items = Counter[str]()
        """By kind."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._spool.close()

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    def extend(self, parts: Iterable[Part]) -> None:
        for part in parts:
            line = part.model_dump_json().encode() + b"\n"
            self._spool.write(line)
            self._hash.update(line)
            self.parts += 1
            if isinstance(part, Case):
                self.items[part.subject.kind] += 1
                continue
            pairs = comb(len(part.events or ()), 2) if part.pairs is None else len(part.pairs)
            self.items["pair"] += pairs
            self.without_events += part.events is None
            self.unlabelled += pairs - sum(p.label is not None for p in part.pairs or ())

    def lines(self) -> Iterator[bytes]:
        """Each part as JSON, in order."""
        self._spool.seek(0)
        return iter(self._spool)

    def publish(self, sweep: Sweep) -> Iterator[Message]:
        yield Submitted(sweep=sweep.id, parts=self.parts)
        yield from chain.from_iterable(self.read(sweep))

    def read(self, sweep: Sweep, settled: Settled = lambda *_: ()) -> Iterator[list[Message]]:
        """The messages of each part, leaving out the items that are already settled."""
        parser = TypeAdapter[Part](Tagged)
        for position, part in enumerate(map(parser.validate_json, self.lines())):
            verdicts = len(judges(sweep, part.subject.kind if isinstance(part, Case) else "pair"))
            done = tuple(settled(position, verdicts))
            if isinstance(part, Document):
                yield [part.model_copy(update={"sweep": sweep, "position": position, "done": done})]
                continue
            item = part.to_item(sweep, position)
            yield [
                Expected(sweep=sweep.id, part=item.id, position=position, verdicts=verdicts),
                *([] if done else [item]),
            ]
