"""Holds one measure to its limit."""

from math import ceil
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtri

from butfor_services.metrics.assessing.measures import Measure
from butfor_services.metrics.assessing.outcomes import pooled
from butfor_shared.messages.audits import Limits, Result

AT_LEAST = ("answered", "oa", "sensitivity", "kept")
"""The figures that are better the higher they are. They come before any bias."""
AT_MOST = ("bias", "causal", "faulty")
MOST_EXAMPLES = 6
SURE_ENOUGH = 1.3
"""Standard errors to spare when the data needed is worked out: nine chances in ten."""
USUAL_GAP, LEAST_GROWTH = 5, 1.5
"""For the same: the points that noise may hide, and the least rise in data that is advised."""

Direction = Literal["invents", "misses"]


class Tails(NamedTuple):
    """The chance, at each end, that the interval behind such a claim is wrong."""

    failing: float
    passing: float


class Finding(NamedTuple):
    measure: Measure
    result: Result
    low: float
    high: float
    limit: float
    direction: Direction | None = None


def hold_to_limit(measure: Measure, limits: Limits, tails: Tails) -> Finding:
    limit: float = getattr(limits, measure.figure)
    low, high = measure.interval(tails.failing)
    direction = _direction(measure, low, high, limit)
    least, most = _allowed(measure.figure, limit)
    if high < least or low > most:
        return Finding(measure, "fail", low, high, limit, direction)
    if direction is None:
        enough = limit_to_pass(measure, limits)
        least, most = _allowed(measure.figure, enough)
        narrow = measure.interval(tails.passing)
        if least <= narrow[0] and narrow[1] <= most:
            return Finding(measure, "pass", *narrow, enough)
    return Finding(measure, "inconclusive", low, high, limit, direction)


def limit_to_pass(measure: Measure, limits: Limits) -> float:
    """A subset is too small ever to be shown within the limit of the whole."""
    return max(limits.cbi, limits.subset_cbi) if measure.subset else getattr(limits, measure.figure)


def _allowed(figure: str, limit: float) -> tuple[float, float]:
    return (limit, np.inf) if figure in AT_LEAST else (-limit, limit)


def _direction(measure: Measure, low: float, high: float, limit: float) -> Direction | None:
    """A CBI that is clear of zero and measured beyond the limit is a bias, failed or not."""
    if measure.figure == "kept" and high < limit:
        return "misses"
    if measure.figure in AT_LEAST:
        return None
    if measure.figure != "cbi":
        return "invents" if low > limit else None
    if low > 0 and (measure.value or 0) > limit:
        return "invents"
    return "misses" if high < 0 and (measure.value or 0) < -limit else None


def seems_to_fail(finding: Finding) -> bool:
    """Whether more data is likelier to fail it than to pass it."""
    measure = finding.measure
    if measure.value is None or (measure.subset and not finding.direction):
        return False
    least, most = _allowed(measure.figure, finding.limit)
    return not least - measure.standard_error <= measure.value <= most + measure.standard_error


def hangs_on_unreadable(finding: Finding, limits: Limits) -> bool:
    """Whether the unreadable answers alone leave it open, so that more data would not help."""
    measure = finding.measure
    if not measure.has_bounds or measure.doubt < 2 * measure.standard_error:
        return False
    low, high = measure.interval(0.5)
    return any(low < end < high for end in _allowed(measure.figure, limit_to_pass(measure, limits)))


def growth_to_settle(finding: Finding, limits: Limits, tails: Tails) -> float:
    """How many times as much data would probably settle an open check."""
    measure = finding.measure
    value, error = measure.value or 0, measure.standard_error
    size = value if measure.figure in AT_LEAST else abs(value)
    if seems_to_fail(finding) or finding.direction:
        tail, gap = tails.failing, abs(size - finding.limit)
    elif measure.subset:
        # The largest of several noisy figures says little of its true size.
        tail, gap = tails.passing, limit_to_pass(measure, limits) - max(size - 2 * error, USUAL_GAP)
    else:
        tail, gap = tails.passing, abs(size - finding.limit)
    gap = max(gap - measure.doubt / 2, min(error, USUAL_GAP))
    return max(LEAST_GROWTH, ((SURE_ENOUGH - float(ndtri(tail))) * error / gap) ** 2)


def examples_of(finding: Finding) -> tuple[str, ...]:
    """A few of the verdicts that count most against the judge, spread over the documents."""
    measure = finding.measure
    if measure.figure == "cbi":
        causal, other = measure.groups
        outcomes = other if (measure.value or 0) > 0 else causal
    elif measure.figure == "sensitivity":
        outcomes = measure.groups[0]
    else:
        outcomes = pooled(measure.groups)
    badness = outcomes.value if measure.figure in AT_MOST else 100 - outcomes.value
    worst = np.nanmax(badness, initial=0)
    cases = outcomes.case[outcomes.is_first_trial & (badness > worst / 2)]
    return tuple(cases[:: max(1, ceil(len(cases) / MOST_EXAMPLES))])
