"""Evidence -> verdicts. Every decision rule lives here.

It reads `evidence` and writes `verdicts`. An item that needs more questions goes back to `items`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from butfor_services.decision_aggregator.summaries import with_unchecked
from butfor_services.decision_aggregator.verdicts import Answers, follow_ups, give_verdict
from butfor_shared import topics
from butfor_shared.messages import Answer, Evidence, Item, Opened, Verdict
from butfor_shared.messages.summaries import Summaries
from butfor_shared.methods import judges
from butfor_shared.runtime import Join, Route
from butfor_shared.runtime.joining import OpenWork


@dataclass(slots=True)
class OpenItem:
    item: Item
    missing: set[tuple[str, str, str]]
    answers: Answers = field(default_factory=dict)
    error: str | None = None
    """Why the item itself has failed, whatever its answers."""

    def retry(self, opened: Opened) -> None:
        """A later attempt waits again for each answer that failed."""
        if opened.item.sweep.attempt > self.item.sweep.attempt:
            self.item, self.error = opened.item, opened.error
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

    def close(self) -> Sequence[Verdict | Item]:
        """Its verdicts, or the item again if the answers call for questions not yet asked."""
        item, answers = self.item, self.answers
        panel = judges(item.sweep, item.subject.kind)
        if self.error:
            return [give_verdict(item, judge, answers, self.error) for judge in panel]
        if isinstance(item.subject, Summaries):
            subject = with_unchecked(item.subject, answers.values())
            if subject.unchecked:
                return [self._again(subject=subject)]
        wanted = [follow_up for judge in panel for follow_up in follow_ups(item, judge, answers)]
        if all((f.variant, f.name, model) in answers for f in wanted for model in f.models):
            return [give_verdict(item, judge, answers) for judge in panel]
        return [self._again(follow_ups=tuple(dict.fromkeys(wanted)))]

    def _again(self, **changes: object) -> Item:
        item = self.item
        known = tuple(
            Evidence(item=item.id, variant=variant, answer=answer, attempt=item.sweep.attempt)
            for (variant, _, _), answer in self.answers.items()
        )
        return item.model_copy(update={"known": known, **changes})


class Aggregator(OpenWork[OpenItem]):
    def routes(self) -> list[Route]:
        return [Join(topics.EVIDENCE, self)]

    def handle(self, message: Opened | Evidence) -> Sequence[Verdict | Item]:
        """Evidence for an item that isn't open is a replay, and is dropped."""
        key = message.key
        entry = self._open.get(key)
        if isinstance(message, Evidence):
            if entry is None:
                return []
            entry.add(message)
        elif entry is None:
            entry = OpenItem(message.item, set(message.expected), error=message.error)
            self._open[key] = entry
        else:
            entry.retry(message)
        return [] if entry.missing else self._open.pop(key).close()

    def give_up(self, key: str, reason: str) -> Sequence[Verdict | Item]:
        """Ends an item whose evidence can never come."""
        entry = self._open.pop(key)
        for variant, question, model in entry.missing:
            failure = Answer(question=question, model=model, reply="", error=reason)
            entry.answers[variant, question, model] = failure
        return entry.close()
