"""One task's verdicts as columns of numbers: a few bytes each, however large the sweep."""

from array import array
from collections import Counter, defaultdict
from math import nan
from typing import Any, Literal, NamedTuple
from zlib import crc32

import numpy as np

from butfor_services.metrics.figures import ALL, Row
from butfor_services.metrics.judges import plain_first
from butfor_services.metrics.subsets import by_number, subsets_of
from butfor_shared.accuracy import Array
from butfor_shared.messages import Verdict
from butfor_shared.messages.audits import JudgeId
from butfor_shared.messages.calibrations import fold_of
from butfor_shared.messages.verdicts import CLAIMS
from butfor_shared.suites import SCORED

Kind = Literal["pairs", "scores", "claims", "summaries"]

KINDS: dict[str, Kind] = {
    **dict.fromkeys(SCORED, "scores"),
    "headlines": "claims",
    "summaries": "summaries",
}
"""By task. Any other task's verdicts are on pairs."""

MOST_CLUSTERS = 2048
"""Beyond this many, documents share clusters. That costs an interval nothing."""


class Items(NamedTuple):
    """A number that is not known is NaN."""

    cluster: Array
    fold: Array
    subsets: Array
    """Which of the table's combinations of subsets it lies in."""
    label: Array
    distance: Array
    start: Array
    effect: Array
    outcome_density: Array
    cause_density: Array


class Ratings(NamedTuple):
    """One judge's verdicts, in their items' order. A number that is not known is NaN."""

    item: Array
    """Its place in the table's items."""
    decided: Array
    failed: Array
    narrowed: Array
    claim: Array
    """Its place in CLAIMS, or -1."""
    value: Array
    """The score, or 100 for causal and 0 for not."""
    lowest: Array
    highest: Array
    """What the value could be, under any reading of the answers that could not be read."""
    probability: Array
    is_right_way: Array

    def where(self, keep: Array) -> "Ratings":
        return self if keep.all() else Ratings(*(column[keep] for column in self))


class SummaryFacts(NamedTuple):
    claims: int
    faults: frozenset[str]
    root_cause_kept: bool | None


class Columns:
    """Rows of numbers, kept by column in arrays that can grow."""

    def __init__(self, integers: tuple[str, ...], flags: tuple[str, ...] = ()) -> None:
        """Any other column holds floats."""
        self._flags = flags
        self._columns: dict[str, array[Any]] = defaultdict(lambda: array("f"))
        self._columns |= {name: array("i") for name in integers}
        self._columns |= {name: array("B") for name in flags}

    def append(self, **row: float) -> None:
        for name, value in row.items():
            self._columns[name].append(value)

    def arrays(self) -> dict[str, Array]:
        return {
            name: np.frombuffer(column, bool if name in self._flags else column.typecode)
            for name, column in self._columns.items()
        }


class Clusters:
    """Numbers the documents, or the groups of items, whose verdicts may go wrong together."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def number(self, name: str) -> int:
        if len(self._numbers) < MOST_CLUSTERS:
            return self._numbers.setdefault(name, len(self._numbers))
        return self._numbers.get(name, crc32(name.encode()) % MOST_CLUSTERS)


class VerdictTable:
    """An item's verdicts must be added together."""

    def __init__(self, first: Verdict, clusters: Clusters) -> None:
        self.task, self.kind, self.clusters = first.task, _kind_of(first), clusters
        self.combinations: dict[tuple[str, ...], int] = {}
        self.cases: dict[int, str] = {}
        """Of the items that can be assessed, by their places."""
        self.unreadable: dict[JudgeId, Counter[str]] = defaultdict(Counter)
        """Why a judge's samples could not be read."""
        self.summaries: dict[tuple[JudgeId, int], SummaryFacts] = {}
        self._ratings: dict[JudgeId, Columns] = defaultdict(
            lambda: Columns(("item", "claim"), ("decided", "failed", "narrowed"))
        )
        self._items = Columns(("cluster", "fold", "subsets"))
        self._count, self._last_item = 0, ""

    def add(self, judge: JudgeId, verdict: Verdict) -> None:
        if verdict.item != self._last_item:
            self._add_item(verdict)
        value, lowest, highest = self._values(verdict)
        is_directed = verdict.cause and verdict.label_cause
        self._ratings[judge].append(
            item=self._count - 1,
            decided=verdict.status == "decided",
            failed=verdict.status == "failed",
            narrowed=verdict.narrowed,
            claim=CLAIMS.index(verdict.claim) if verdict.claim else -1,
            value=value,
            lowest=lowest,
            highest=highest,
            probability=nan if verdict.probability is None else verdict.probability,
            is_right_way=verdict.cause == verdict.label_cause if is_directed else nan,
        )
        if checked := verdict.checked:
            faults = frozenset(claim.status for claim in checked.faulty)
            facts = SummaryFacts(len(checked.claims), faults, checked.root_cause_kept)
            self.summaries[judge, self._count - 1] = facts
        if lowest != highest and judge.source == "run":
            self._count_unreadable(judge, verdict)

    @property
    def judges(self) -> list[JudgeId]:
        return sorted(self._ratings, key=plain_first)

    def items(self) -> Items:
        return Items(**self._items.arrays())

    def ratings(self, judge: JudgeId) -> Ratings:
        return Ratings(**self._ratings[judge].arrays())

    def subsets(self) -> dict[str, Array]:
        """For each subset, whether each combination lies in it. `all` comes last."""
        members: dict[str, Array] = defaultdict(lambda: np.zeros(len(self.combinations), bool))
        for names, number in self.combinations.items():
            for name in names:
                members[name][number] = True
        return {
            name: members[name] for name in [*sorted(members.keys() - {ALL}, key=by_number), ALL]
        }

    def split(self, ratings: Ratings) -> list[tuple[str, Ratings]]:
        """The ratings in each subset that has any."""
        combination = self.items().subsets[ratings.item]
        parts = [(name, ratings.where(has[combination])) for name, has in self.subsets().items()]
        return [(name, part) for name, part in parts if len(part.item)]

    def row(self, judge: JudgeId, subset: str, ratings: Ratings) -> Row:
        return Row(
            task=self.task,
            subset=subset,
            **judge._asdict(),
            verdicts=len(ratings.item),
            undecided=100 * float(np.mean(~ratings.decided & ~ratings.failed)),
            failed=100 * float(np.mean(ratings.failed)),
            narrowed=100 * float(np.mean(ratings.narrowed)),
        )

    def _values(self, verdict: Verdict) -> tuple[float, float, float]:
        if verdict.status != "decided":
            return nan, lowest_value(self.kind, verdict.method), 100
        value = value_of(verdict)
        return value, *(verdict.could_be or (value, value))

    def _count_unreadable(self, judge: JudgeId, verdict: Verdict) -> None:
        counts = self.unreadable[judge]
        for answer in verdict.answers:
            counts["all"] += answer.values.count(None)
            counts["refused"] += answer.refused
            counts["hedged"] += answer.hedged
            counts["truncated"] += answer.truncated

    def _add_item(self, verdict: Verdict) -> None:
        if verdict.label is not None or self.kind != "pairs":
            self.cases[self._count] = verdict.case
        self._count, self._last_item = self._count + 1, verdict.item
        document = verdict.document or verdict.group or verdict.item
        self._items.append(
            cluster=self.clusters.number(document),
            fold=fold_of(verdict.group or document),
            subsets=self.combinations.setdefault(subsets_of(verdict), len(self.combinations)),
            label=nan if verdict.label is None else verdict.label,
            distance=verdict.distance or 0,
            start=min(verdict.a_span or (0,), verdict.b_span or (0,))[0],
            effect=nan if verdict.truth is None else verdict.truth,
            outcome_density=_density(verdict, "outcome-density"),
            cause_density=_density(verdict, "cause-density"),
        )


def value_of(verdict: Verdict) -> float:
    """Of a decided verdict: its score, or 100 for causal and 0 for not."""
    return 100 * bool(verdict.causal) if verdict.score is None else verdict.score


def lowest_value(kind: Kind, method: str) -> float:
    """One method's score is a difference of two."""
    return -100 if (kind, method) == ("scores", "potential-outcomes") else 0


def decided_by_all(judges: list[Ratings], among: Array) -> Array:
    """Which items every judge decided, in every trial."""
    shared = among.copy()
    for ratings in judges:
        decided = np.zeros_like(shared)
        decided[ratings.item] = True
        decided[ratings.item[~ratings.decided]] = False
        shared &= decided
    return shared


def _kind_of(verdict: Verdict) -> Kind:
    return KINDS.get(verdict.task, "pairs") if verdict.document is None else "pairs"


def _density(verdict: Verdict, name: str) -> float:
    density = verdict.slices.get(name, "")
    return int(density) if density.isdecimal() else nan
