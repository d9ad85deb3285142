"""One task's verdicts as columns of numbers: a few bytes each, however large the sweep."""

from array import array
from collections import defaultdict
from math import nan
from typing import NamedTuple
from zlib import crc32

import numpy as np

from butfor_services.metrics.figures import ALL, Row, Who
from butfor_services.metrics.intervals import Array
from butfor_shared.messages import Verdict

DECIDED, UNDECIDED, FAILED = range(3)
STATUSES = {"decided": DECIDED, "undecided": UNDECIDED, "failed": FAILED}
MOST_CLUSTERS = 2048
"""Beyond this many, documents share clusters. That costs an interval nothing."""
FOLDS = 5


class Marks(NamedTuple):
    """One judge's verdicts. `item` points into the sheet's items."""

    item: Array
    status: Array
    narrowed: Array
    value: Array
    probability: Array
    direction: Array

    def where(self, keep: Array) -> "Marks":
        return Marks(*(column[keep] for column in self))


class Items(NamedTuple):
    cluster: Array
    fold: Array
    subset: Array
    truth: Array
    distance: Array
    start: Array


class Sheet:
    """An item's verdicts must be added together, and a document's items too."""

    def __init__(self, task: str) -> None:
        self.task = task
        self.subsets: dict[str, int] = {}
        self._marks: dict[Who, array[float]] = defaultdict(lambda: array("f"))
        self._items = array("f")
        self._count = self._documents = 0
        self._last_item = self._last_document = ""

    def add(self, who: Who, verdict: Verdict) -> None:
        if verdict.item != self._last_item:
            self._add_item(verdict)
        directed = verdict.cause and verdict.label_cause
        self._marks[who].extend(
            (
                self._count - 1,
                STATUSES[verdict.status],
                verdict.narrowed,
                nan if verdict.causal is None else verdict.causal,
                nan if verdict.probability is None else verdict.probability,
                verdict.cause == verdict.label_cause if directed else nan,
            )
        )

    @property
    def clusters(self) -> int:
        return min(self._documents, MOST_CLUSTERS)

    @property
    def judges(self) -> list[Who]:
        return sorted(self._marks, key=lambda who: (*who[:4], who.samples or 0))

    def items(self) -> Items:
        columns = np.frombuffer(self._items, np.float32).reshape(-1, len(Items._fields)).T
        return Items(*columns[:3].astype(np.int32), *columns[3:])

    def marks(self, who: Who) -> Marks:
        columns = np.frombuffer(self._marks[who], np.float32).reshape(-1, len(Marks._fields)).T
        return Marks(*columns[:3].astype(np.int32), *columns[3:])

    def split(self, marks: Marks, items: Items) -> list[tuple[str, Marks]]:
        """Each subset's marks, then all of them."""
        names = sorted(self.subsets.keys() - {ALL}, key=_by_number)
        subsets = [(n, marks.where(items.subset[marks.item] == self.subsets[n])) for n in names]
        return [*((name, part) for name, part in subsets if len(part.item)), (ALL, marks)]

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

    def _add_item(self, verdict: Verdict) -> None:
        document = verdict.document or verdict.group or verdict.item
        self._documents += document != self._last_document
        self._count, self._last_item, self._last_document = self._count + 1, verdict.item, document
        self._items.extend(
            (
                (self._documents - 1) % MOST_CLUSTERS,
                crc32((verdict.group or document).encode()) % FOLDS,
                self.subsets.setdefault(subset_of(verdict), len(self.subsets)),
                nan if verdict.label is None else verdict.label,
                verdict.distance or 0,
                min(verdict.a_span or (0,), verdict.b_span or (0,))[0],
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


def subset_of(verdict: Verdict) -> str:
    return ", ".join(verdict.slices.values()) or ALL


def _by_number(name: str) -> tuple[int, str]:
    low = name.partition("-")[0]
    return int(low) if low.isdecimal() else 0, name
