"""The figures that a judge is held to. Each is a weighted sum of means, with sure bounds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from butfor_services.metrics.assessing.outcomes import Outcomes, Suite, pooled
from butfor_services.metrics.illusions import CONTROLS
from butfor_services.metrics.intervals import Spread, jackknife, mean
from butfor_shared.accuracy import CBI_WEIGHTS, OA_WEIGHTS, Array
from butfor_shared.suites import STRUCTURE

FEWEST_CLUSTERS = 5


class Reading(NamedTuple):
    """A measure's sums, with the unreadable answers all read one way."""

    weights: Array
    items: Array
    means: Array
    mean_squares: Array
    spread: Spread

    def bound(self, side: int, tail: float, scale: tuple[float, float]) -> float:
        """The further of two: the jackknife's over documents, and Agresti's over items.

        The first is too narrow where verdicts are few or nearly all alike, and the second where
        a document's verdicts go wrong together.
        """
        z = -float(ndtri(tail))
        centre, error = self.with_imagined_items(z * z, scale)
        by_documents = float(self.weights @ self.means) + side * self.spread.margin(tail)
        return side * max(side * by_documents, side * centre + z * error)

    def with_imagined_items(self, count: float, scale: tuple[float, float]) -> tuple[float, float]:
        """The figure and its standard error, with so many more items at the ends of the scale."""
        each, (low, high) = count / len(self.weights), scale
        items = self.items + each
        means = (self.items * self.means + each * (low + high) / 2) / items
        squares = (self.items * self.mean_squares + each * (low**2 + high**2) / 2) / items
        return float(self.weights @ means), sqrt(self.weights**2 @ ((squares - means**2) / items))


@dataclass(frozen=True)
class Measure:
    figure: str
    """The name of its limit."""
    suites: tuple[str, ...]
    subset: str | None
    weights: tuple[float, ...]
    groups: tuple[Outcomes, ...]
    scale: tuple[float, float] = (0, 100)
    """The least and the most that one verdict can count for."""
    unreadable: Counter[str] = field(default_factory=Counter)

    @property
    def items(self) -> int:
        return sum(group.items for group in self.groups)

    @cached_property
    def value(self) -> float | None:
        """Over the verdicts that were decided."""
        decided = [group.value[~np.isnan(group.value)] for group in self.groups]
        if not all(map(len, decided)):
            return None
        return float(np.dot(self.weights, [values.mean() for values in decided]))

    @property
    def extremes(self) -> tuple[float, float]:
        ends = np.outer(self.weights, self.scale)
        return float(ends.min(1).sum()), float(ends.max(1).sum())

    @property
    def has_bounds(self) -> bool:
        """Whether it has enough documents, with verdicts in each of its groups."""
        return self._readings is not None

    def interval(self, tail: float) -> tuple[float, float]:
        """Each end is wrong with at most this chance, however the unreadable answers are read."""
        least, most = self.extremes
        if self._readings is None:
            return least, most
        low, high = self._readings
        lower, upper = low.bound(-1, tail, self.scale), high.bound(1, tail, self.scale)
        return max(least, lower), min(most, upper)

    @property
    def standard_error(self) -> float:
        if self._readings is None:
            return 100 / sqrt(max(1, self.items))
        reading = self._readings[0]
        return max(reading.with_imagined_items(4, self.scale)[1], sqrt(reading.spread.variance))

    @property
    def doubt(self) -> float:
        """How far apart the two readings of the unreadable answers put it."""
        gaps = [(g.highest - g.lowest).mean() if len(g.value) else 0 for g in self.groups]
        return float(np.abs(self.weights) @ gaps)

    @cached_property
    def _readings(self) -> tuple[Reading, Reading] | None:
        if not all(group.items for group in self.groups):
            return None
        low = self._read(-1)
        high = self._read(1) if self.doubt else low
        return (low, high) if low and high else None

    def _read(self, side: int) -> Reading | None:
        weights, clusters = np.array(self.weights), 1 + max(g.cluster.max() for g in self.groups)
        sums, squares = np.zeros((clusters, len(weights), 2)), np.zeros(len(weights))
        for place, group in enumerate(self.groups):
            values = group.highest if side * weights[place] > 0 else group.lowest
            sums[:, place, 0] = np.bincount(group.cluster, values, clusters)
            sums[:, place, 1] = np.bincount(group.cluster, minlength=clusters)
            squares[place] = values @ values / len(values)
        sums = sums[sums[..., 1].any(1)]
        spread = jackknife(lambda each: mean(each) @ weights, sums, sums[..., 1].sum(1))
        if spread is None or len(sums) < FEWEST_CLUSTERS:
            return None
        items = np.array([group.items for group in self.groups])
        return Reading(weights, items, mean(sums.sum(0)), squares, spread)


def measures_of(suites: Sequence[Suite]) -> Iterator[Measure]:
    """The three suites of Zhao et al. are measured together, and each other suite alone."""
    structure = [suite for suite in suites if suite.name in STRUCTURE]
    alone = [[suite] for suite in suites if suite.name not in STRUCTURE]
    for family in filter(None, [structure, *alone]):
        yield _answer_rate(family)
        yield from MEASURES[family[0].kind](family)


def _answer_rate(family: Sequence[Suite]) -> Measure:
    """A call that failed is no fault of the judge's, and is left out."""
    asked = pooled([suite.outcomes for suite in family])
    asked = asked.where(~asked.failed)
    answered = 100.0 * (asked.highest - asked.lowest < 100)
    unreadable = sum((suite.unreadable for suite in family), Counter[str]())
    group = asked.valued(answered, answered, answered)
    return Measure("answered", _names(family), None, (1,), (group,), unreadable=unreadable)


def _on_pairs(family: Sequence[Suite]) -> Iterator[Measure]:
    groups = _correctness(pooled([suite.outcomes for suite in family]))
    yield Measure("oa", _names(family), None, OA_WEIGHTS, groups)
    yield Measure("cbi", _names(family), None, CBI_WEIGHTS, groups)
    for suite in family:
        for subset, members in suite.subsets.items():
            groups = _correctness(suite.outcomes.where(members))
            if suite.name in STRUCTURE or all(group.items for group in groups):
                yield Measure("cbi", (suite.name,), subset, CBI_WEIGHTS, groups)


def _correctness(outcomes: Outcomes) -> tuple[Outcomes, Outcomes]:
    """On the causal pairs and on the others, with 100 for a right verdict."""
    causal, other = outcomes.where(outcomes.label == 1), outcomes.where(outcomes.label == 0)
    return causal, other.valued(100 - other.value, 100 - other.highest, 100 - other.lowest)


def _on_scores(family: Sequence[Suite]) -> Iterator[Measure]:
    (suite,) = family
    scores, names = suite.outcomes, _names(family)
    real = scores.where(scores.label == 1)
    controls = scores.where(suite.subsets.get(CONTROLS, np.zeros(len(scores.label), bool)))
    yield Measure("sensitivity", names, None, (1, -1), (real, controls), (suite.lowest_value, 100))
    null = scores.where(scores.label == 0)
    smallest = np.abs(np.clip(0, null.lowest, null.highest))
    largest = np.maximum(np.abs(null.lowest), np.abs(null.highest))
    yield Measure("bias", names, None, (1,), (null.valued(np.abs(null.value), smallest, largest),))


def _on_claims(family: Sequence[Suite]) -> Iterator[Measure]:
    headlines = family[0].outcomes
    experiments = headlines.where(headlines.label == 1)
    others = headlines.where(headlines.label != 1)
    if experiments.items:
        yield Measure("sensitivity", _names(family), None, (1, -1), (experiments, others))
    yield Measure("causal", _names(family), None, (1,), (others,))


def _on_summaries(family: Sequence[Suite]) -> Iterator[Measure]:
    (suite,) = family
    explained = suite.where(suite.details["has_root_cause"])
    if explained.outcomes.items:
        kept = explained.details["kept"]
        group = explained.outcomes.valued(kept, np.nan_to_num(kept), np.nan_to_num(kept, nan=100))
        yield Measure("kept", _names(family), None, (1,), (group,))
    yield Measure("faulty", _names(family), None, (1,), (suite.outcomes,))


def _names(family: Sequence[Suite]) -> tuple[str, ...]:
    return tuple(suite.name for suite in family)


MEASURES = {
    "pairs": _on_pairs,
    "scores": _on_scores,
    "claims": _on_claims,
    "summaries": _on_summaries,
}
