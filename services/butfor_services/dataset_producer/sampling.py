"""The seeded order in which a suite's items are drawn."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def fair_order(strata: Iterable[Sequence[T]], seed: object, each: int | None = None) -> list[T]:
    """Shuffles each stratum, keeps `each` of it, and interleaves them in proportion.

    Every prefix of the result is therefore a stratified sample, and part of any longer one.
    """
    ranked = []
    for number, stratum in enumerate(strata):
        drawn = random.Random(f"{seed}/{number}").sample(stratum, len(stratum))[:each]
        ranked += [((rank + 0.5) / len(drawn), number, item) for rank, item in enumerate(drawn)]
    return [item for *_, item in sorted(ranked, key=lambda entry: entry[:2])]
