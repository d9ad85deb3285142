"""Which rows count an item, going by its slices."""

from functools import lru_cache

from butfor_services.metrics.figures import ALL
from butfor_shared.messages import Verdict
from butfor_shared.suites import OWN_PAIRS


def subsets_of(verdict: Verdict) -> tuple[str, ...]:
    """The narrowest comes first, and `all` last."""
    return _subsets(verdict.task == OWN_PAIRS, *verdict.slices.items())


@lru_cache(maxsize=1024)
def _subsets(is_table: bool, *slices: tuple[str, str]) -> tuple[str, ...]:
    if is_table:
        return (*(f"{column}: {value}" for column, value in slices), ALL)
    values = [value for name, value in slices if not name.endswith("-density")]
    return tuple(dict.fromkeys(filter(None, [", ".join(values), *values[:1], ALL])))


def by_number(subset: str) -> tuple[int, str]:
    """A key for sorting, under which 50-200 comes before 200-1000."""
    low = subset.partition("-")[0]
    return int(low) if low.isdecimal() else 0, subset
