"""A judge's verdicts on the items whose right answer is known, suite by suite."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from butfor_services.metrics.figures import ALL
from butfor_services.metrics.table import Kind, VerdictTable, lowest_value
from butfor_shared.accuracy import Array
from butfor_shared.messages.audits import JudgeId


class Outcomes(NamedTuple):
    """Columns with an entry for each verdict. They mean what they do in the table."""

    case: Array
    cluster: Array
    label: Array
    is_first_trial: Array
    failed: Array
    narrowed: Array
    value: Array
    lowest: Array
    highest: Array

    @property
    def items(self) -> int:
        return int(np.count_nonzero(self.is_first_trial))

    def where(self, keep: Array) -> "Outcomes":
        return Outcomes(*(column[keep] for column in self))

    def valued(self, value: Array, lowest: Array, highest: Array) -> "Outcomes":
        return self._replace(value=value, lowest=lowest, highest=highest)


def pooled(parts: Sequence[Outcomes]) -> Outcomes:
    return Outcomes(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Suite:
    name: str
    kind: Kind
    outcomes: Outcomes
    subsets: dict[str, Array]
    """Whether each verdict lies in it."""
    lowest_value: float = 0
    unreadable: Counter[str] = field(default_factory=Counter)
    details: dict[str, Array] = field(default_factory=dict)
    """More columns, which only its kind has."""

    def where(self, keep: Array) -> "Suite":
        return replace(
            self,
            outcomes=self.outcomes.where(keep),
            subsets={name: members[keep] for name, members in self.subsets.items()},
            details={name: column[keep] for name, column in self.details.items()},
        )


def suite_of(table: VerdictTable, judge: JudgeId) -> Suite | None:
    """None if nothing that the judge was asked has a known answer."""
    items, ratings = table.items(), table.ratings(judge)
    if table.kind == "pairs":
        ratings = ratings.where(~np.isnan(items.label[ratings.item]))
    if not len(ratings.item):
        return None
    outcomes = Outcomes(
        case=np.array([table.cases[item] for item in ratings.item.tolist()], object),
        cluster=items.cluster[ratings.item],
        label=items.label[ratings.item],
        is_first_trial=np.diff(ratings.item, prepend=-1) > 0,
        failed=ratings.failed,
        narrowed=ratings.narrowed,
        value=ratings.value.astype(float),
        lowest=ratings.lowest.astype(float),
        highest=ratings.highest.astype(float),
    )
    combination = items.subsets[ratings.item]
    subsets = {name: has[combination] for name, has in table.subsets().items() if name != ALL}
    lowest = lowest_value(table.kind, judge.method)
    details = _root_causes(table, judge, ratings.item.tolist()) if table.kind == "summaries" else {}
    return Suite(
        table.task, table.kind, outcomes, subsets, lowest, table.unreadable[judge], details
    )


def _root_causes(table: VerdictTable, judge: JudgeId, items: list[int]) -> dict[str, Array]:
    """Whether a report has one is known from any judge's summary of it."""
    kept = {place: facts.root_cause_kept for place, facts in table.summaries.items()}
    have_one = {item for (_, item), is_kept in kept.items() if is_kept is not None}
    return {
        "has_root_cause": np.array([item in have_one for item in items]),
        "kept": 100 * np.array([kept.get((judge, item)) for item in items], float),
    }
