"""Picks the few reasons that a judge's result rests on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from butfor_services.metrics.assessing.checks import AT_LEAST
from butfor_services.metrics.assessing.statements import limit_of, listed, place_of
from butfor_shared.messages.audits import Check, Result, Terms

MOST_REASONS, MOST_PLACES = 3, 3


class Reason(NamedTuple):
    text: str
    examples: tuple[str, ...] = ()


def reasons_for(
    result: Result,
    checks: Sequence[Check],
    limit: int | None,
    larger_sizes: Sequence[int],
    narrowed: Sequence[str],
    terms: Terms,
    *,
    complete: bool,
) -> list[Reason]:
    """`larger_sizes` holds the sizes of the open suites that have more items to give."""
    if result == "pass":
        return list(_for_pass(checks))
    faults, caveats = list(_faults(checks)), []
    if narrowed:
        suites = listed([suite.replace("-", " ") for suite in narrowed])
        why = "Most passages of a subset were narrowed to fit the model"
        caveats.append(Reason(f"{why}, so nothing is concluded about {suites}."))
    if result == "fail":
        return [*faults, *caveats][:MOST_REASONS]
    if not complete:
        caveats.insert(0, Reason("The run is incomplete; the same command resumes it."))
    elif limit:
        advice = _advice(limit, larger_sizes, terms)
        caveats.append(Reason(f"There is too little data to pass or fail it. {advice}"))
    elif any(check.is_open for check in checks):
        caveats.append(
            Reason("The answers that can't be read leave it open. More items won't help.")
        )
    in_doubt = sorted(filter(_is_in_doubt, _by_weight(checks)), key=_answered_everything)
    doubts = [Reason(check.statement, check.examples) for check in in_doubt]
    return [*faults[: MOST_REASONS - len(caveats)], *caveats, *doubts][:MOST_REASONS]


def _by_weight(checks: Sequence[Check]) -> list[Check]:
    """Answer rate and accuracy come before bias, and the whole before its subsets."""

    def weight(check: Check) -> tuple[object, ...]:
        order = AT_LEAST.index(check.figure) if check.figure in AT_LEAST else len(AT_LEAST)
        size = abs(check.value or 0) if check.subset else 0
        return order, check.result != "fail", check.subset is not None, -size

    return sorted(checks, key=weight)


def _is_in_doubt(check: Check) -> bool:
    return check.is_open and check.direction is None


def _answered_everything(check: Check) -> bool:
    """It is then in doubt only for want of items, and must not crowd out a doubt about bias."""
    return check.figure == "answered" and check.value == 100


def _faults(checks: Sequence[Check]) -> Iterator[Reason]:
    """One reason for each kind of fault, wherever it is found."""
    kinds: dict[tuple[str, str | None], list[Check]] = {}
    for check in _by_weight(checks):
        if check.result == "fail" or check.direction:
            kinds.setdefault((check.figure, check.direction), []).append(check)
    for first, *others in kinds.values():
        if first.subset is None:
            others = [check for check in others if check.suites[0] not in first.suites]
        yield Reason(first.statement + _likewise(others), first.examples)


def _likewise(checks: Sequence[Check]) -> str:
    places = [place_of(check.suites, check.subset).strip() or "overall" for check in checks]
    if len(places) > MOST_PLACES:
        places[MOST_PLACES - 1 :] = [f"in {len(places) - MOST_PLACES + 1} more places"]
    return f" Likewise {listed(places)}." if places else ""


def _for_pass(checks: Sequence[Check]) -> Iterator[Reason]:
    answered = min(check.value or 0 for check in checks if check.figure == "answered")
    yield Reason(f"Its answer rate is {int(answered)}%{'' if answered == 100 else ' or more'}.")
    if accuracy := [check for check in checks if check.figure in AT_LEAST[1:]]:
        yield Reason(" ".join(check.statement for check in accuracy), accuracy[0].examples)
    bias = [check for check in checks if check.figure not in AT_LEAST and not check.subset]
    sentences = ["It shows no bias beyond the limits.", *(check.statement for check in bias)]
    if subsets := [check for check in checks if check.subset and check.result == "pass"]:
        limit = limit_of("cbi", subsets[0].limit)
        sentences.append(f"The CBI is within {limit} in {len(subsets)} subsets.")
    if small := [check for check in checks if check.result != "pass"]:
        sentences.append(f"Subsets too small to tell: {len(small)}.")
    yield Reason(" ".join(sentences), bias[0].examples)


def _advice(limit: int, larger_sizes: Sequence[int], terms: Terms) -> str:
    if not larger_sizes:
        used = "Every item was used. " if terms.draws else ""
        return f"{used}It would take about {limit:,} labelled items."
    if limit < max(larger_sizes):
        return f"--limit {limit} should settle it."
    return f"It may take every item, which is --limit {max(larger_sizes)}."
