"""Reads a sweep's verdicts once, and gives all of its figures."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from butfor_services.metrics.figures import Metrics, ModelRow, Who
from butfor_services.metrics.illusions import claim_rows, illusion_comparisons, score_rows
from butfor_services.metrics.pairs import pair_comparisons, pair_rows
from butfor_services.metrics.sheet import Sheet
from butfor_shared.messages import Answer, Verdict

Derive = Callable[[Verdict], Iterable[tuple[Who, Verdict]]]
"""Gives what other judges would have made of a verdict's answers."""
MOST_REASONS = 100


def summarise(
    sweep: str, verdicts: Iterable[Verdict], *, complete: bool, derive: Derive = lambda _: ()
) -> Metrics:
    """`verdicts` must come in the ledger's order."""
    sheets: dict[str, Sheet] = {}
    statuses, reasons, answers = Counter[str](), Counter[str](), AnswerCounts()
    for verdict in verdicts:
        sheet = sheets.get(verdict.task) or sheets.setdefault(verdict.task, Sheet(verdict))
        sheet.add(who_gave(verdict), verdict)
        for derived in derive(verdict):
            sheet.add(*derived)
        statuses[verdict.status] += 1
        answers.add(verdict)
        reason = verdict.reason if verdict.status == "failed" else None
        if reason and (reason in reasons or len(reasons) < MOST_REASONS):
            reasons[reason] += 1
    of_kind = defaultdict(list)
    for sheet in sheets.values():
        of_kind[sheet.kind].append(sheet)
    return Metrics(
        sweep=sweep,
        complete=complete and not statuses["failed"],
        decided=statuses["decided"],
        undecided=statuses["undecided"],
        failed=statuses["failed"],
        failures=dict(reasons.most_common(5)),
        pairs=[row for sheet in of_kind["pairs"] for row in pair_rows(sheet)],
        scores=[row for sheet in of_kind["scores"] for row in score_rows(sheet)],
        claims=[row for sheet in of_kind["claims"] for row in claim_rows(sheet)],
        comparisons=[
            row
            for sheet in sheets.values()
            for row in (pair_comparisons if sheet.kind == "pairs" else illusion_comparisons)(sheet)
        ],
        models=answers.rows(),
    )


def who_gave(verdict: Verdict) -> Who:
    return Who(verdict.method, verdict.models, verdict.variant)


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
                self._ways[answer.model][_way(answer)] += 1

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


def _way(answer: Answer) -> str:
    if answer.temperature is None:
        return f"{answer.how}, at the model's own temperature"
    return f"{answer.how}, temperature {answer.temperature:g}"
