"""Files and suites -> documents and items."""

import tempfile
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from hashlib import sha256
from math import comb
from typing import Self

from pydantic_core import from_json

from butfor_services.dataset_producer.cases import Case
from butfor_shared.messages import Document, Expected, Message, Submitted, Sweep
from butfor_shared.messages.audits import Terms
from butfor_shared.messages.documents import CHECKED
from butfor_shared.methods import judges

Part = Document | Case


class Source:
    """A sweep's input, read in full and checked before any of it is published.

    It waits in a private temporary file, so that memory doesn't grow with it.
    """

    def __init__(self, terms: Terms | None = None) -> None:
        self.terms = terms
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
        if self.terms and self.terms.rounds:  # The limits then decide what is asked.
            return self._hash.hexdigest() + self.terms.limits.model_dump_json()
        return self._hash.hexdigest()

    def extend(self, parts: Iterable[Part]) -> None:
        for part in parts:
            line = part.to_json() + b"\n"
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

    def publish(self, sweep: Sweep, finished: Container[int] = ()) -> Iterator[Message]:
        """Leaves out the parts at the `finished` positions."""
        yield Submitted(sweep=sweep.id, parts=self.parts, terms=self.terms)
        for position, messages in enumerate(self.read(sweep)):
            if position not in finished:
                yield from messages

    def read(self, sweep: Sweep) -> Iterator[list[Message]]:
        """The messages of each part."""
        for position, fields in enumerate(map(from_json, self.lines())):
            if fields["kind"] == "document":
                fields |= {"sweep": sweep, "position": position}
                yield [Document.model_validate(fields, context=CHECKED)]
            else:
                item = Case(**fields).to_item(sweep, position)
                verdicts = len(judges(sweep, item.subject.kind))
                expected = Expected(
                    sweep=sweep.id, part=item.id, position=position, verdicts=verdicts
                )
                yield [expected, item]
