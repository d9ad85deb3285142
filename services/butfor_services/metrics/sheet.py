"""One task's verdicts as columns of numbers: a few bytes each, however large the sweep."""

from array import array
from collections import defaultdict
from functools import lru_cache
from math import nan
from typing import NamedTuple
from zlib import crc32

import numpy as np

from butfor_services.metrics.figures import ALL, Row, Who
from butfor_services.metrics.inference import Array
from butfor_shared.messages import Verdict
from butfor_shared.messages.calibrations import fold_of
from butfor_shared.messages.verdicts import CLAIMS

DECIDED, UNDECIDED, FAILED = range(3)
STATUSES = {"decided": DECIDED, "undecided": UNDECIDED, "failed": FAILED}
MOST_CLUSTERS = 2048
"""Beyond this many, documents share clusters. That costs an interval nothing."""


class Marks(NamedTuple):
    """One judge's verdicts. `item` points into the sheet's items."""

    item: Array
    status: Array
    narrowed: Array
    claim: Array
    value: Array
    probability: Array
    direction: Array

    def where(self, keep: Array) -> "Marks":
        return self if keep.all() else Marks(*(column[keep] for column in self))


class Items(NamedTuple):
    cluster: Array
    fold: Array
    subset: Array
    truth: Array
    distance: Array
    start: Array
    effect: Array
    outcomes: Array
    causes: Array


class Sheet:
    """An item's verdicts must be added together."""

    def __init__(self, first: Verdict) -> None:
        self.task = first.task
        self.kind = "pairs" if first.document else "claims" if first.label is None else "scores"
        self.subsets: dict[str, int] = {}
        self._marks: dict[Who, array[float]] = defaultdict(lambda: array("f"))
        self._items = array("f")
        self._clusters: dict[str, int] = {}
        self._count, self._last_item = 0, ""

    def add(self, who: Who, verdict: Verdict) -> None:
        if verdict.item != self._last_item:
            self._add_item(verdict)
        directed = verdict.cause and verdict.label_cause
        self._marks[who].extend(
            (
                self._count - 1,
                STATUSES[verdict.status],
                verdict.narrowed,
                CLAIMS.index(verdict.claim) if verdict.claim else -1,
                self._value(verdict),
                nan if verdict.probability is None else verdict.probability,
                verdict.cause == verdict.label_cause if directed else nan,
            )
        )

    @property
    def clusters(self) -> int:
        return len(self._clusters)

    @property
    def judges(self) -> list[Who]:
        return sorted(self._marks, key=lambda who: (*who[:4], who.samples or 0))

    def items(self) -> Items:
        columns = np.frombuffer(self._items, np.float32).reshape(-1, len(Items._fields)).T
        return Items(*columns[:3].astype(np.int32), *columns[3:])

    def marks(self, who: Who) -> Marks:
        columns = np.frombuffer(self._marks[who], np.float32).reshape(-1, len(Marks._fields)).T
        return Marks(columns[0].astype(np.int32), *columns[1:])

    def split(self, marks: Marks, items: Items) -> list[tuple[str, Marks]]:
        """Each subset's marks, then all of them."""
        members = defaultdict(list)
        for name, index in self.subsets.items():
            for wider in {name, name.partition(", ")[0]} - {ALL}:
                members[wider].append(index)
        parts = {
            name: marks.where(np.isin(items.subset[marks.item], members[name]))
            for name in sorted(members, key=_by_number)
        }
        return [*((name, part) for name, part in parts.items() if len(part.item)), (ALL, marks)]

    def row(self, who: Who, subset: str, marks: Marks) -> Row:
        return Row(
            task=self.task,
            subset=subset,
            **who._asdict(),
            verdicts=len(marks.item),
            undecided=100 * float(np.mean(marks.status == UNDECIDED)),
            failed=100 * float(np.mean(marks.status == FAILED)),
            narrowed=100 * float(np.mean(marks.narrowed)),
        )

    def _value(self, verdict: Verdict) -> float:
        """Among scores, a yes counts as 100."""
        if verdict.score is not None:
            return verdict.score
        return (
            nan
            if verdict.causal is None
            else verdict.causal * (100 if self.kind == "scores" else 1)
        )

    def _add_item(self, verdict: Verdict) -> None:
        self._count, self._last_item = self._count + 1, verdict.item
        document = verdict.document or verdict.group or verdict.item
        if len(self._clusters) < MOST_CLUSTERS:
            self._clusters.setdefault(document, len(self._clusters))
        subsets, densities = _read_slices(*verdict.slices.items())
        self._items.extend(
            (
                self._clusters.get(document, crc32(document.encode()) % MOST_CLUSTERS),
                fold_of(verdict.group or document),
                self.subsets.setdefault(subsets[0], len(self.subsets)),
                nan if verdict.label is None else verdict.label,
                verdict.distance or 0,
                min(verdict.a_span or (0,), verdict.b_span or (0,))[0],
                nan if verdict.truth is None else verdict.truth,
                *densities,
            )
        )


def shared_items(judges: list[Marks], among: Array) -> Array:
    """Which items every judge decided, in every trial."""
    shared = among.copy()
    for marks in judges:
        decided = np.zeros_like(shared)
        decided[marks.item] = True
        decided[marks.item[marks.status != DECIDED]] = False
        shared &= decided
    return shared


def subsets_of(verdict: Verdict) -> tuple[str, ...]:
    """The rows that count a verdict, narrowest first."""
    return _read_slices(*verdict.slices.items())[0]


@lru_cache(maxsize=1024)
def _read_slices(*slices: tuple[str, str]) -> tuple[tuple[str, ...], tuple[float, ...]]:
    """The subsets, and the densities of the outcome and of the cause."""
    name = ", ".join(value for key, value in slices if not key.endswith("-density")) or ALL
    densities = (dict(slices).get(f"{of}-density", "") for of in ("outcome", "cause"))
    return (
        tuple(dict.fromkeys([name, name.partition(", ")[0], ALL])),
        tuple(int(density) if density.isdecimal() else nan for density in densities),
    )


def _by_number(name: str) -> tuple[int, str]:
    low = name.partition("-")[0]
    return int(low) if low.isdecimal() else 0, name
