"""Keeps a few verdicts behind each figure, and the items on which two judges differ."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, zip_longest
from math import nan
from typing import NamedTuple, TypeVar

from butfor.results.report.examples import outcome_of, title_of
from butfor.results.report.parts import key_of
from butfor_services.metrics.assessing.changes import has_changed
from butfor_services.metrics.figures import ALL
from butfor_services.metrics.illusions import CONTROLS
from butfor_services.metrics.judges import run_of
from butfor_services.metrics.subsets import subsets_of
from butfor_services.metrics.table import value_of
from butfor_shared.messages import Verdict
from butfor_shared.messages.audits import JudgeId

T = TypeVar("T")

PER_OUTCOME, PER_DIFFERENCE, MOST_LISTED = 2, 6, 5000
MISTAKES = ("invented cause", "missed cause", "high score for no effect", "claim: direct", "faulty")


class Example(NamedTuple):
    judge: JudgeId
    verdict: Verdict
    keys: Sequence[str]


class FigureSamples:
    """Keeps the verdicts with the lowest ids, which is a fixed random sample."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str, JudgeId], dict[str, list[Verdict]]] = defaultdict(dict)
        """By task, subset and judge, and then by outcome."""

    def add(self, judge: JudgeId, verdict: Verdict) -> None:
        outcome = outcome_of(verdict)
        for subset in (ALL,) if judge.source == "samples" else subsets_of(verdict):
            kept = self._kept[verdict.task, subset, judge].setdefault(outcome, [])
            if len(kept) < PER_OUTCOME or verdict.id < kept[-1].id:
                insort(kept, verdict, key=lambda each: each.id)
                del kept[PER_OUTCOME:]

    def examples(self) -> Iterator[Example]:
        """Every row gets its first example before any gets a second. Mistakes come first."""
        queues = []
        for (task, subset, judge), kept in self._kept.items():
            outcomes = sorted(kept, key=lambda outcome: (outcome not in MISTAKES, outcome))
            queue = []
            for verdict in _in_turn([kept[outcome] for outcome in outcomes]):
                keys = [key_of(task, subset, judge, name) for name in _counted_in(verdict, subset)]
                queue.append(Example(judge, verdict, keys))
            queues.append(queue)
        return _in_turn(queues)


def _in_turn(queues: Sequence[Sequence[T]]) -> Iterator[T]:
    return (each for rank in zip_longest(*queues) for each in rank if each is not None)


def _counted_in(verdict: Verdict, subset: str) -> Iterator[str]:
    """The names of the figures that count this verdict."""
    if verdict.status != "decided":
        yield "undecided"
        return
    if checked := verdict.checked:
        yield from ("faulty", *{claim.status for claim in checked.faulty})
        if checked.root_cause_kept is not None:
            yield "kept"
    elif verdict.claim:
        yield "sensitivity"
        if not verdict.label or "experiment" in subset:
            yield from ("causal", f"claim: {verdict.claim}")
    elif verdict.document is None:
        yield from _counted_in_scores(verdict)
    else:
        yield "judged_causal"
        if verdict.label is not None:
            yield from _counted_in_pairs(verdict)


def _counted_in_pairs(verdict: Verdict) -> Iterator[str]:
    yield from ("oa", "cbi", "lean")
    yield from ("accuracy_causal", "recall") if verdict.label else ("accuracy_other",)
    if verdict.causal:
        yield "precision"
    if verdict.causal or verdict.label:
        yield "f1"
    if verdict.cause and verdict.label_cause:
        yield "direction"
    if verdict.probability is not None:
        yield "calibration_error"


def _counted_in_scores(verdict: Verdict) -> Iterator[str]:
    is_control = CONTROLS in subsets_of(verdict)
    yield from ("mean", "sd", "median")
    if value_of(verdict) == 0:
        yield "zeros"
    if verdict.truth is not None:
        yield "error"
    if not verdict.label:
        yield "bias"
    if verdict.label or is_control:
        yield "sensitivity"
    for density in ("outcome", "cause"):
        if is_control and verdict.slices.get(f"{density}-density") in {"20", "80"}:
            yield f"{density}_density"


class ChangedItem(NamedTuple):
    task: str
    title: str
    case: str
    outcomes: dict[JudgeId, str]


class Differences:
    """An item's verdicts must be added together. It compares their first trials."""

    def __init__(self, *, across_runs: bool) -> None:
        self._across_runs = across_runs
        self._item: list[tuple[JudgeId, Verdict]] = []
        self._kept: dict[tuple[frozenset[JudgeId], str, bool], list[dict[JudgeId, Verdict]]] = {}
        """By the two judges, the task, and whether paired differences count the item."""
        self._listed: dict[frozenset[JudgeId], list[ChangedItem]] = defaultdict(list)

    def add(self, judge: JudgeId, verdict: Verdict) -> None:
        if self._item and verdict.item != self._item[0][1].item:
            self.finish()
        is_known = verdict.label is not None or verdict.document is None
        is_asked = verdict.trial == 0 and verdict.status != "failed"
        if is_known and is_asked and judge.source in {"run", "reference"}:
            self._item.append((judge, verdict))

    def finish(self) -> None:
        for (one, first), (other, second) in combinations(self._item, 2):
            values = [value_of(v) if v.status == "decided" else nan for v in (first, second)]
            if not has_changed(*values):
                continue
            judges, verdicts = frozenset((one, other)), {one: first, other: second}
            kept = self._kept.setdefault((judges, first.task, _is_compared(first, second)), [])
            if len(kept) < PER_DIFFERENCE:
                kept.append(verdicts)
            if self._across_runs and run_of(one) != run_of(other):
                self._list(verdicts)
        self._item = []

    def listed(self, first: JudgeId, second: JudgeId) -> list[ChangedItem]:
        return self._listed[frozenset((first, second))]

    def kept(
        self, first: JudgeId, second: JudgeId, compared_on: str | None = None
    ) -> Iterator[dict[JudgeId, Verdict]]:
        """With a task, only those that its paired differences count."""
        return _in_turn(
            [
                kept
                for (judges, task, is_compared), kept in self._kept.items()
                if judges == {first, second}
                and (compared_on is None or (task == compared_on and is_compared))
            ]
        )

    def _list(self, verdicts: dict[JudgeId, Verdict]) -> None:
        listed, verdict = self._listed[frozenset(verdicts)], next(iter(verdicts.values()))
        if len(listed) < MOST_LISTED:
            outcomes = {judge: _with_score(each) for judge, each in verdicts.items()}
            listed.append(ChangedItem(verdict.task, title_of(verdict), verdict.case, outcomes))


def _is_compared(first: Verdict, second: Verdict) -> bool:
    """Paired differences count what both judges decided, and of scores, only null items."""
    is_real_effect = first.document is None and first.label is True
    return first.status == second.status == "decided" and not is_real_effect


def _with_score(verdict: Verdict) -> str:
    return outcome_of(verdict) + ("" if verdict.score is None else f": {verdict.score:.0f}")
