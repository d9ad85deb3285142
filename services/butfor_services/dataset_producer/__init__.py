"""Files and suites -> documents and items."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from itertools import chain
from math import comb
from typing import Self

from butfor_shared.messages import Document, Message, Submitted, Sweep

Settled = Callable[[int, int], Iterable[int]]
"""Given a part's position and the verdicts per item, the places of its settled items."""


class Source:
    """A sweep's input, read in full and checked before any of it is published.

    It waits in a private temporary file, so that memory doesn't grow with it.
    """

    def __init__(self) -> None:
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115
        self._hash = sha256()
        self.parts = self.items = self.unlabelled = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._spool.close()

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    def extend(self, parts: Iterable[Document]) -> None:
        for part in parts:
            line = part.model_dump_json(exclude_none=True).encode() + b"\n"
            self._spool.write(line)
            self._hash.update(line)
            self.parts += 1
            pairs = comb(len(part.events or ()), 2) if part.pairs is None else len(part.pairs)
            self.items += pairs
            self.unlabelled += pairs - sum(p.label is not None for p in part.pairs or ())

    def publish(self, sweep: Sweep) -> Iterator[Message]:
        yield Submitted(sweep=sweep.id, parts=self.parts)
        yield from chain.from_iterable(self.read(sweep))

    def read(self, sweep: Sweep, settled: Settled = lambda *_: ()) -> Iterator[list[Message]]:
        """The messages of each part, leaving out the items that are already settled."""
        self._spool.seek(0)
        for position, line in enumerate(self._spool):
            done = tuple(settled(position, len(sweep.judges)))
            document = Document.model_validate_json(line)
            yield [document.model_copy(update={"sweep": sweep, "position": position, "done": done})]
