"""What changed from one judge to another on the same items, and whether it is beyond noise."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import isnan

import numpy as np

from butfor_services.metrics.assessing import risks
from butfor_services.metrics.assessing.checks import AT_LEAST
from butfor_services.metrics.assessing.effects import describe_effect
from butfor_services.metrics.assessing.measures import Measure, measures_of
from butfor_services.metrics.assessing.outcomes import Outcomes, Suite
from butfor_services.metrics.assessing.pairings import Pairing
from butfor_services.metrics.figures import Change, Shift
from butfor_shared.accuracy import Array
from butfor_shared.messages.audits import JudgeId, Limits

SMALLEST_CHANGE = 10
"""A score that moves by less is not counted among the items that changed."""


def changes_of(
    pairings: Sequence[Pairing],
    judges: Mapping[JudgeId, Sequence[Suite]],
    limits: Limits,
    looks: risks.Looks,
) -> Iterator[Change]:
    for kind, first, second in pairings:
        asked = judges[first], judges[second]
        if kind == "remedy":
            # A remedy is not at fault for a suite that it doesn't apply to.
            asked = _also_in(asked[1], asked[0]), asked[1]
        before, after = _on_shared_items(*asked)
        measures = list(zip(measures_of(before), measures_of(after), strict=True))
        tail = risks.change_tail(len(pairings) * max(1, len(measures)), looks)
        shifts = [_shift(old, new, tail) for old, new in measures]
        items = _count_items(before)
        change = Change(
            kind=kind,
            first=first,
            second=second,
            items=items,
            only_first=_count_items(asked[0]) - items,
            only_second=_count_items(asked[1]) - items,
            changed=sum(map(_count_changed, before, after)),
            effect="unclear",
            statements=[],
            shifts=shifts,
        )
        yield describe_effect(change, limits)


def _also_in(others: Sequence[Suite], suites: Sequence[Suite]) -> list[Suite]:
    return [suite for suite in suites if any(other.name == suite.name for other in others)]


def _count_items(suites: Sequence[Suite]) -> int:
    return sum(suite.outcomes.items for suite in suites)


def _on_shared_items(
    first: Sequence[Suite], second: Sequence[Suite]
) -> tuple[list[Suite], list[Suite]]:
    """Both judges' suites, with one outcome for each item that neither's call failed on."""
    before, after = [], []
    for old, new in zip(_also_in(second, first), _also_in(first, second), strict=True):
        old, new = _by_item(old), _by_item(new)
        cases = [suite.outcomes.case[~suite.outcomes.failed] for suite in (old, new)]
        if shared := set(cases[0]) & set(cases[1]):
            before.append(old.where(np.array([case in shared for case in old.outcomes.case])))
            after.append(new.where(np.array([case in shared for case in new.outcomes.case])))
    return before, after


def _by_item(suite: Suite) -> Suite:
    """An item's trials are averaged."""
    outcomes = suite.outcomes
    item = outcomes.is_first_trial.cumsum() - 1

    def mean(values: Array) -> Array:
        return np.asarray(np.bincount(item, values) / np.bincount(item))

    first = suite.where(outcomes.is_first_trial)
    averaged = first.outcomes.valued(
        *map(mean, (outcomes.value, outcomes.lowest, outcomes.highest))
    )
    return replace(first, outcomes=averaged._replace(failed=mean(outcomes.failed) > 0))


def _count_changed(before: Suite, after: Suite) -> int:
    return sum(map(has_changed, before.outcomes.value.tolist(), after.outcomes.value.tolist()))


def has_changed(before: float, after: float) -> bool:
    """NaN stands for undecided."""
    return abs(after - before) >= SMALLEST_CHANGE or isnan(before) != isnan(after)


def _shift(before: Measure, after: Measure, tail: float) -> Shift:
    low, high = _combined(before, after, -1).interval(tail)
    rises = _sign(low, high)
    if before.figure in AT_LEAST:
        gain = rises
    elif before.figure == "cbi":
        # |after| < |before| just where their difference and their sum have opposite signs.
        gain = -rises * _sign(*_combined(before, after, 1).interval(tail))
    else:
        gain = -rises
    return Shift(
        figure=before.figure,
        suites=before.suites,
        subset=before.subset,
        before=before.value,
        after=after.value,
        low=low,
        high=high,
        beyond_noise=rises != 0,
        better=gain > 0 if gain else None,
    )


def _combined(before: Measure, after: Measure, sign: int) -> Measure:
    """`after` plus `before`, or less it, item by item."""

    def ends(low: Array | float, high: Array | float) -> tuple[Array | float, Array | float]:
        return (low, high) if sign > 0 else (-high, -low)

    def combine(old: Outcomes, new: Outcomes) -> Outcomes:
        lowest, highest = ends(old.lowest, old.highest)
        return new.valued(new.value + sign * old.value, new.lowest + lowest, new.highest + highest)

    least, most = ends(*before.scale)
    scale = (after.scale[0] + float(least), after.scale[1] + float(most))
    return replace(after, groups=tuple(map(combine, before.groups, after.groups)), scale=scale)


def _sign(low: float, high: float) -> int:
    return (low > 0) - (high < 0)
