"""Says in words whether a change helped, harmed or did nothing."""

from collections.abc import Iterator, Sequence

from butfor_services.metrics.assessing.checks import AT_LEAST
from butfor_services.metrics.assessing.statements import NAMES, amount, place_of
from butfor_services.metrics.figures import Change, Effect, Shift
from butfor_shared.messages.audits import Limits

NOTHING = {"cbi": 10}
NOTHING_OTHERWISE = 5
"""A figure that is shown to have moved by less than this did not move to speak of."""
MOST_SHIFTS = 4


def describe_effect(change: Change, limits: Limits) -> Change:
    effect = _effect(change.shifts, limits)
    statements = list(_state(change, effect, limits))
    return change.model_copy(update={"effect": effect, "statements": statements})


def _effect(shifts: Sequence[Shift], limits: Limits) -> Effect:
    """Less bias is no help if it costs answers or accuracy, or if the judge is left guessing."""
    gains = [shift for shift in shifts if shift.better]
    losses = [shift for shift in shifts if shift.better is False]
    competence = [shift for shift in shifts if shift.figure in AT_LEAST]
    if any(shift in losses for shift in competence) or (losses and not gains):
        return "harmed"
    if losses:
        return "mixed"
    if gains:
        if any(_seems_to_fall(shift) for shift in competence):
            return "unclear"
        is_abler = any(shift in gains for shift in competence)
        return "helped" if is_abler or not _still_poor(shifts, limits) else "mixed"
    if any(shift.beyond_noise for shift in shifts):
        return "mixed"
    overall = [shift for shift in shifts if shift.subset is None]
    return "did nothing" if overall and all(map(_is_slight, overall)) else "unclear"


def _still_poor(shifts: Sequence[Shift], limits: Limits) -> list[Shift]:
    competence = (shift for shift in shifts if shift.figure in AT_LEAST)
    return [shift for shift in competence if (shift.after or 0) < getattr(limits, shift.figure)]


def _seems_to_fall(shift: Shift) -> bool:
    return (shift.before or 0) - (shift.after or 0) > NOTHING_OTHERWISE


def _is_slight(shift: Shift) -> bool:
    return max(-shift.low, shift.high) <= NOTHING.get(shift.figure, NOTHING_OTHERWISE)


def _state(change: Change, effect: Effect, limits: Limits) -> Iterator[str]:
    if change.only_first or change.only_second:
        yield (
            f"The samples differ: {change.only_first:,} items are only in the first, and "
            f"{change.only_second:,} only in the second. Only the {change.items:,} in both count."
        )
    if not change.items:
        return
    for shift in _worth_telling(change.shifts):
        yield _state_shift(shift)
    for shift in _still_poor(change.shifts, limits)[:1] if effect == "mixed" else ():
        yield f"{_name(shift)} measures under its limit."
    too_few = " That is too little data to call it better or worse." if effect == "unclear" else ""
    yield f"{change.changed:,} of {change.items:,} items changed.{too_few}"


def _worth_telling(shifts: Sequence[Shift]) -> list[Shift]:
    """Accuracy and bias are told even if they held. A subset is told only if it is news."""
    whole_moved = {
        suite
        for shift in shifts
        if shift.figure == "cbi" and shift.subset is None and shift.beyond_noise
        for suite in shift.suites
    }

    def is_news(shift: Shift) -> bool:
        if shift.subset is None:
            return shift.beyond_noise or shift.figure != "answered"
        return shift.beyond_noise and shift.suites[0] not in whole_moved

    def weight(shift: Shift) -> tuple[bool, ...]:
        return not shift.beyond_noise, shift.better is not False, shift.subset is not None

    return sorted(filter(is_news, shifts), key=weight)[:MOST_SHIFTS]


def _state_shift(shift: Shift) -> str:
    name = _name(shift)
    if shift.before is None or shift.after is None:
        return f"{name} can't be compared, for want of readable answers."
    before, after = (amount(shift.figure, value) for value in (shift.before, shift.after))
    size = f"{shift.after - shift.before:+z.0f} ({shift.low:+z.0f} to {shift.high:+z.0f})"
    noise = "beyond noise" if shift.beyond_noise else "which could be noise"
    return f"{name} went from {before} to {after}: a change of {size}, {noise}."


def _name(shift: Shift) -> str:
    return f"The {NAMES[shift.figure]}{place_of(shift.suites, shift.subset)}"
