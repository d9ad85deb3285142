"""How the chance of a false claim is shared out over a page, and over repeated looks."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy.special import ndtri, owens_t

from butfor_services.metrics.assessing.measures import Measure

OF_FALSE_CBI, OF_OTHER_FALSE_FAULT, OF_FALSE_CHANGE = 0.02, 0.01, 0.01
"""For a whole page. The rest of 5% is kept back, as small subsets' bounds are approximate."""
OF_FALSE_PASS = 0.05
"""For each judge. A pass needs every check to pass, so it isn't split among them."""
PLAIN_TAIL = 0.025
"""No interval is narrower than a plain 95% one."""

Looks = tuple[int, ...]
"""The items per suite at each look. There are none without early stopping."""


def passing_tail(looks: Looks) -> float:
    return min(PLAIN_TAIL, _per_look(OF_FALSE_PASS, looks))


def failing_tails(measures: Sequence[Measure], judges: int, looks: Looks) -> list[float]:
    """The overall CBI has the most items behind it, and gets the largest share."""
    is_main = [measure.figure == "cbi" and measure.subset is None for measure in measures]
    tails = []
    for measure, main in zip(measures, is_main, strict=True):
        share = (OF_FALSE_CBI if main else OF_OTHER_FALSE_FAULT) / is_main.count(main)
        sides = 2 if measure.figure == "cbi" else 1
        tails.append(_per_look(share / judges / sides, looks))
    return tails


def change_tail(shifts: int, looks: Looks) -> float:
    return _per_look(OF_FALSE_CHANGE / shifts / 2, looks)


@lru_cache(maxsize=256)
def _per_look(risk: float, looks: Looks) -> float:
    """The tail at each look that keeps the chance of an error at any of them within `risk`.

    Looks share their items, so by Hunter's bound each adds only the chance that it errs where
    the one before did not. That share is taken at Bonferroni's tail, which overstates it.
    """
    plain = risk / max(1, len(looks))
    correlations = np.sqrt([earlier / later for earlier, later in pairwise(looks)])
    added = 2 * owens_t(ndtri(plain), np.sqrt((1 - correlations) / (1 + correlations)))
    return risk / (1 + float(added.sum()) / plain)
