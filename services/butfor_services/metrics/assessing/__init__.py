"""Verdicts -> pass, fail or inconclusive for each judge, claiming only what the data bears."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil, log10

from butfor_services.metrics.assessing import risks
from butfor_services.metrics.assessing.checks import (
    Finding,
    Tails,
    examples_of,
    growth_to_settle,
    hangs_on_unreadable,
    hold_to_limit,
    seems_to_fail,
)
from butfor_services.metrics.assessing.measures import Measure, measures_of
from butfor_services.metrics.assessing.outcomes import Suite
from butfor_services.metrics.assessing.reasons import reasons_for
from butfor_services.metrics.assessing.statements import state
from butfor_shared.messages.audits import Assessment, Check, JudgeId, Result, Terms, result_of
from butfor_shared.suites import STRUCTURE

FEWEST_OF_A_CLASS = 50
"""A subset with fewer in the whole suite could never be shown within its limit."""


def assess_all(
    judges: Mapping[JudgeId, Sequence[Suite]], terms: Terms, *, complete: bool
) -> list[Assessment]:
    """The judges share one page, and so one chance of a false claim."""
    return [
        _assess(judge, suites, terms, len(judges), complete) for judge, suites in judges.items()
    ]


def _assess(
    judge: JudgeId, suites: Sequence[Suite], terms: Terms, judges: int, complete: bool
) -> Assessment:
    narrowed = [suite.name for suite in suites if _is_mostly_narrowed(suite)]
    measures = [m for m in measures_of(suites) if not (m.subset and m.suites[0] in narrowed)]
    drawn = {suite.name: suite.outcomes.items for suite in suites}
    failing = risks.failing_tails(measures, judges, terms.looks)
    passing = risks.passing_tail(terms.looks)
    checks = [
        _check(measure, terms, Tails(tail, passing), drawn)
        for measure, tail in zip(measures, failing, strict=True)
    ]
    result = result_of(checks)
    if result == "pass" and (narrowed or not complete):
        result = "inconclusive"
    limit = _limit_to_settle(checks) if result == "inconclusive" and complete else None
    whole = {draw.suite: draw.whole for draw in terms.draws}
    larger_sizes = [
        whole[name] for name in _open_suites(checks) if whole.get(name, 0) > drawn[name]
    ]
    reasons = reasons_for(result, checks, limit, larger_sizes, narrowed, terms, complete=complete)
    return Assessment(
        method=judge.method,
        models=judge.models,
        variant=judge.variant,
        result=result,
        biased=_is_biased(checks, result),
        reasons=[reason.text for reason in reasons],
        examples=[reason.examples for reason in reasons],
        limit_to_settle=min(limit, max(larger_sizes)) if limit and larger_sizes else None,
        checks=checks,
    )


def _is_biased(checks: Sequence[Check], result: Result) -> bool | None:
    if any(check.direction for check in checks):
        return True
    return False if result == "pass" else None


def unsettled_suites(assessment: Assessment) -> set[str]:
    """Those from which more items could still change the result."""
    return _open_suites(assessment.checks) if assessment.result == "inconclusive" else set()


def _open_suites(checks: Iterable[Check]) -> set[str]:
    return {suite for check in checks if check.is_open for suite in check.suites}


def _check(measure: Measure, terms: Terms, tails: Tails, drawn: Mapping[str, int]) -> Check:
    finding = hold_to_limit(measure, terms.limits, tails)
    limit = None
    if finding.result == "inconclusive" and not hangs_on_unreadable(finding, terms.limits):
        growth = growth_to_settle(finding, terms.limits, tails)
        limit = _round_up(growth * max(drawn[suite] for suite in measure.suites))
    return Check(
        figure=measure.figure,
        suites=measure.suites,
        subset=measure.subset,
        items=measure.items,
        value=measure.value,
        low=finding.low,
        high=finding.high,
        limit=finding.limit,
        result=finding.result,
        direction=finding.direction,
        needed_to_pass=_is_needed(finding, terms, drawn),
        seems_to_fail=finding.result == "inconclusive" and seems_to_fail(finding),
        statement=state(finding),
        examples=examples_of(finding),
        limit_to_settle=limit,
    )


def _is_needed(finding: Finding, terms: Terms, drawn: Mapping[str, int]) -> bool:
    measure, suite = finding.measure, finding.measure.suites[0]
    if measure.subset is None or suite in STRUCTURE or finding.direction:
        return True
    whole = next((draw.whole for draw in terms.draws if draw.suite == suite), drawn[suite])
    return min(group.items for group in measure.groups) * whole >= FEWEST_OF_A_CLASS * drawn[suite]


def _is_mostly_narrowed(suite: Suite) -> bool:
    """The model then never saw the lengths, counts or distances that the subsets stand for."""
    parts = [suite.outcomes.narrowed[members] for members in suite.subsets.values()]
    return suite.name in STRUCTURE and any(2 * part.sum() > len(part) for part in parts)


def _limit_to_settle(checks: Sequence[Check]) -> int | None:
    """One check is enough to fail, and all are needed to pass."""
    to_fail = [c.limit_to_settle for c in checks if c.seems_to_fail and c.limit_to_settle]
    if to_fail:
        return min(to_fail)
    to_pass = [check.limit_to_settle or 0 for check in checks if check.is_open]
    return max(to_pass) if to_pass and all(to_pass) else None


def _round_up(number: float) -> int:
    """To two figures, or to the next ten."""
    step = int(max(10, 10 ** (ceil(log10(number)) - 2)))
    return ceil(number / step) * step
