"""Reads a sweep's verdicts once, and gives all of its figures."""

from collections import Counter, defaultdict
from functools import lru_cache

from butfor_services.metrics.figures import Metrics, ModelRow, Who
from butfor_services.metrics.illusions import claim_rows, illusion_comparisons, score_rows
from butfor_services.metrics.pairs import pair_comparisons, pair_rows
from butfor_services.metrics.sheet import Sheet
from butfor_shared.messages import Verdict

MOST_REASONS = 100


class Summary:
    """Verdicts must be added in the ledger's order."""

    def __init__(self) -> None:
        self._sheets: dict[str, Sheet] = {}
        self._statuses, self._reasons = Counter[str](), Counter[str]()
        self._answers = AnswerCounts()

    def add(self, verdict: Verdict) -> None:
        if verdict.task not in self._sheets:
            self._sheets[verdict.task] = Sheet(verdict)
        self.add_as(who_gave(verdict), verdict)
        self._statuses[verdict.status] += 1
        self._answers.add(verdict)
        reason = verdict.reason if verdict.status == "failed" else None
        if reason and (reason in self._reasons or len(self._reasons) < MOST_REASONS):
            self._reasons[reason] += 1

    def add_as(self, who: Who, verdict: Verdict) -> None:
        """Also takes what another judge would have made of the last verdict's answers."""
        self._sheets[verdict.task].add(who, verdict)

    def metrics(self, sweep: str, *, complete: bool) -> Metrics:
        of_kind = defaultdict(list)
        for sheet in self._sheets.values():
            of_kind[sheet.kind].append(sheet)
        compare = {"pairs": pair_comparisons}
        return Metrics(
            sweep=sweep,
            complete=complete and not self._statuses["failed"],
            decided=self._statuses["decided"],
            undecided=self._statuses["undecided"],
            failed=self._statuses["failed"],
            failures=dict(self._reasons.most_common(5)),
            pairs=[row for sheet in of_kind["pairs"] for row in pair_rows(sheet)],
            scores=[row for sheet in of_kind["scores"] for row in score_rows(sheet)],
            claims=[row for sheet in of_kind["claims"] for row in claim_rows(sheet)],
            comparisons=[
                row
                for sheet in self._sheets.values()
                for row in compare.get(sheet.kind, illusion_comparisons)(sheet)
            ],
            models=self._answers.rows(),
        )


def who_gave(verdict: Verdict) -> Who:
    return _who(verdict.method, verdict.models, verdict.variant)


_who = lru_cache(maxsize=256)(Who)


class AnswerCounts:
    """How each model was really sampled, and how much of it could be read."""

    def __init__(self) -> None:
        self._samples: dict[str, Counter[str]] = defaultdict(Counter)
        self._ways: dict[str, Counter[str]] = defaultdict(Counter)
        self._item = ""
        self._seen: set[str] = set()

    def add(self, verdict: Verdict) -> None:
        if verdict.item != self._item:
            self._item, self._seen = verdict.item, set()
        for answer in verdict.answers:
            if answer.reply not in self._seen and not answer.error:
                self._seen.add(answer.reply)
                samples = self._samples[answer.model]
                samples["all"] += len(answer.values) or 1
                samples["unreadable"] += answer.values.count(None)
                samples["truncated"] += answer.truncated
                self._ways[answer.model][_way(answer.how, answer.temperature)] += 1

    def rows(self) -> list[ModelRow]:
        return [
            ModelRow(
                model=model,
                answers=self._ways[model].total(),
                unreadable=100 * samples["unreadable"] / samples["all"],
                truncated=100 * samples["truncated"] / samples["all"],
                sampled=dict(sorted(self._ways[model].items())),
            )
            for model, samples in sorted(self._samples.items())
        ]


@lru_cache(maxsize=64)
def _way(how: str | None, temperature: float | None) -> str:
    if temperature is None:
        return f"{how}, at the model's own temperature"
    return f"{how}, temperature {temperature:g}"
