"""Evidence -> verdicts. This is the only join, and every decision rule lives here."""

from dataclasses import dataclass, field

from butfor_services.decision_aggregator.verdicts import Answers, give_verdict
from butfor_shared import topics
from butfor_shared.messages import Evidence, Item, Opened, Verdict
from butfor_shared.methods import judges
from butfor_shared.runtime import Join, Route


@dataclass(slots=True)
class OpenItem:
    item: Item
    missing: set[tuple[str, str, str]]
    answers: Answers = field(default_factory=dict)


class Aggregator:
    def __init__(self) -> None:
        self._open: dict[str, OpenItem] = {}

    def routes(self) -> list[Route]:
        return [Join(topics.EVIDENCE, self)]

    def handle(self, message: Opened | Evidence) -> list[Verdict]:
        """Evidence for an item that isn't open is a replay, and is dropped."""
        if isinstance(message, Opened):
            self._open.setdefault(message.key, OpenItem(message.item, set(message.expected)))
        entry = self._open.get(message.key)
        if entry is None:
            return []
        if isinstance(message, Evidence):
            slot = (message.variant, message.answer.question, message.answer.model)
            entry.answers.setdefault(slot, message.answer)
            entry.missing.discard(slot)
        if entry.missing:
            return []
        del self._open[message.key]
        item = entry.item
        return [give_verdict(item, j, entry.answers) for j in judges(item.sweep, item.subject.kind)]

    def is_open(self, key: str) -> bool:
        return key in self._open

    def forget(self, key: str) -> None:
        self._open.pop(key, None)

    def __len__(self) -> int:
        return len(self._open)
