"""Evidence -> verdicts. This is the only join, and every decision rule lives here."""

from dataclasses import dataclass, field

from butfor_services.decision_aggregator.verdicts import Answers, give_verdict
from butfor_shared import topics
from butfor_shared.messages import Answer, Evidence, Item, Opened, Verdict
from butfor_shared.methods import judges
from butfor_shared.runtime import Join, Route


@dataclass(slots=True)
class OpenItem:
    item: Item
    missing: set[tuple[str, str, str]]
    answers: Answers = field(default_factory=dict)

    def retry(self, item: Item) -> None:
        """A later attempt waits again for each answer that failed."""
        if item.sweep.attempt > self.item.sweep.attempt:
            self.item = item
            self.missing |= {slot for slot, answer in self.answers.items() if answer.error}
            self.answers = {slot: a for slot, a in self.answers.items() if not a.error}

    def add(self, evidence: Evidence) -> None:
        """The first answer wins, but an earlier attempt's failure is not this one's."""
        answer = evidence.answer
        is_stale = evidence.attempt is not None and evidence.attempt < self.item.sweep.attempt
        if not (answer.error and is_stale):
            slot = (evidence.variant, answer.question, answer.model)
            self.answers.setdefault(slot, answer)
            self.missing.discard(slot)

    def verdicts(self) -> list[Verdict]:
        item = self.item
        return [give_verdict(item, j, self.answers) for j in judges(item.sweep, item.subject.kind)]


class Aggregator:
    def __init__(self) -> None:
        self._open: dict[str, OpenItem] = {}

    def routes(self) -> list[Route]:
        return [Join(topics.EVIDENCE, self)]

    def handle(self, message: Opened | Evidence) -> list[Verdict]:
        """Evidence for an item that isn't open is a replay, and is dropped."""
        key = message.key
        entry = self._open.get(key)
        if isinstance(message, Evidence):
            if entry is None:
                return []
            entry.add(message)
        elif entry is None:
            entry = self._open[key] = OpenItem(message.item, set(message.expected))
        else:
            entry.retry(message.item)
        return [] if entry.missing else self._open.pop(key).verdicts()

    def give_up(self, key: str, reason: str) -> list[Verdict]:
        """Ends an item whose evidence can never come."""
        entry = self._open.pop(key)
        for variant, question, model in entry.missing:
            failure = Answer(question=question, model=model, reply="", error=reason)
            entry.answers[variant, question, model] = failure
        return entry.verdicts()

    def is_open(self, key: str) -> bool:
        return key in self._open

    def forget(self, key: str) -> None:
        self._open.pop(key, None)

    def __len__(self) -> int:
        return len(self._open)
