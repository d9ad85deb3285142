"""How each model was really sampled, and how much of it could be read."""

from collections import Counter, defaultdict
from functools import lru_cache

from butfor_services.metrics.figures import ModelRow
from butfor_shared.messages import Verdict

MOST_SNAPSHOTS = 10


class AnswerCounts:
    """An answer that several of an item's verdicts rest on is counted once."""

    def __init__(self) -> None:
        self._samples: dict[str, Counter[str]] = defaultdict(Counter)
        self._ways: dict[str, Counter[str]] = defaultdict(Counter)
        self._snapshots: dict[str, set[str]] = defaultdict(set)
        self._item = ""
        self._seen: set[str] = set()

    def add(self, verdict: Verdict) -> None:
        if verdict.item != self._item:
            self._item, self._seen = verdict.item, set()
        for answer in verdict.answers:
            if answer.reply in self._seen or answer.error:
                continue
            self._seen.add(answer.reply)
            samples = self._samples[answer.model]
            samples["all"] += len(answer.values) or 1
            samples["unreadable"] += answer.values.count(None)
            samples["truncated"] += answer.truncated
            samples["refused"] += answer.refused
            samples["hedged"] += answer.hedged
            self._ways[answer.model][_way(answer.how, answer.temperature)] += 1
            if answer.snapshot and len(self._snapshots[answer.model]) < MOST_SNAPSHOTS:
                self._snapshots[answer.model].add(answer.snapshot)

    def rows(self) -> list[ModelRow]:
        return [
            ModelRow(
                model=model,
                answers=self._ways[model].total(),
                unreadable=100 * samples["unreadable"] / samples["all"],
                truncated=100 * samples["truncated"] / samples["all"],
                refused=100 * samples["refused"] / samples["all"],
                hedged=100 * samples["hedged"] / samples["all"],
                snapshots=sorted(self._snapshots[model]),
                sampled=dict(sorted(self._ways[model].items())),
            )
            for model, samples in sorted(self._samples.items())
        ]


@lru_cache(maxsize=64)
def _way(how: str | None, temperature: float | None) -> str:
    if temperature is None:
        return f"{how}, at the model's own temperature"
    return f"{how}, temperature {temperature:g}"
