"""Groups root causes that are worded alike, across reports."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

FILLERS = re.compile(
    r"an?|the|of|to|in|on|at|for|by|with|and|or|was|were|is|are|be|been|being|ha[ds]|have|its?"
    r"|that|this|their|our|from|as|up|out"
)
NEGATIONS = {"no", "not", "never", "without", "missing", "lack"}


class Cause(NamedTuple):
    document: str
    label: str
    evidence: str


def group_causes(causes: Iterable[Cause]) -> list[list[Cause]]:
    """A cause joins the group with whose first member it shares most stems, if over half."""
    groups: list[tuple[frozenset[str], list[Cause]]] = []
    holding: dict[str, list[int]] = defaultdict(list)
    joined: dict[frozenset[str], list[Cause]] = {}
    for cause in causes:
        stems = _stems(cause.label)
        if stems and stems in joined:
            joined[stems].append(cause)
            continue
        shared = Counter(place for stem in stems for place in holding[stem])
        alike = {p: n / (len(stems) * len(groups[p][0])) ** 0.5 for p, n in shared.items()}
        best = max(sorted(alike), key=alike.__getitem__, default=None)
        if best is not None and alike[best] > 0.5:
            joined[stems] = groups[best][1]
            joined[stems].append(cause)
            continue
        for stem in stems:
            holding[stem].append(len(groups))
        groups.append((stems, [cause]))
    return sorted((group for _, group in groups), key=lambda g: -len({c.document for c in g}))


@lru_cache(maxsize=1024)
def _stems(label: str) -> frozenset[str]:
    words = re.findall(r"[^\W\d_]{2,}", label.lower())
    return frozenset(
        "not" if word in NEGATIONS else word[:4] for word in words if not FILLERS.fullmatch(word)
    )
