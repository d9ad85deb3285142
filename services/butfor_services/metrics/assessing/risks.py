"""How the 5% chance of a false claim is shared out over a page, and over repeated looks."""

from collections.abc import Sequence

from butfor_services.metrics.assessing.measures import Measure
from butfor_shared.messages.audits import Terms

OF_FALSE_FAULT, OF_FALSE_CHANGE = 0.04, 0.01
OF_FALSE_PASS = 0.05
"""A pass needs every check to pass, so this isn't split among a judge's checks."""
PLAIN_TAIL = 0.025
"""No interval is narrower than a plain 95% one."""


def looks_of(terms: Terms) -> int:
    return max(1, len(terms.rounds))


def passing_tail(judges: int, looks: int) -> float:
    return min(PLAIN_TAIL, OF_FALSE_PASS / judges / looks)


def failing_tails(measures: Sequence[Measure], judges: int, looks: int) -> list[float]:
    """Half of a judge's share goes to its overall CBI, which has the most items behind it."""
    is_main = [measure.figure == "cbi" and measure.subset is None for measure in measures]
    share = OF_FALSE_FAULT / judges / looks / len(set(is_main))
    sides = [2 if measure.figure == "cbi" else 1 for measure in measures]
    return [share / is_main.count(main) / side for main, side in zip(is_main, sides, strict=True)]


def change_tail(shifts: int, looks: int) -> float:
    return OF_FALSE_CHANGE / shifts / looks / 2
