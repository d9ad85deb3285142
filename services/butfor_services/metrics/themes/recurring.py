"""Finds the root causes that recur. A false group is worse than a missed one.

Two reports share a cause if both are clearly of one specific kind of fault, or tell one incident.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from butfor_shared.faults.kinds import load_kinds
from butfor_shared.faults.profiles import Profile
from butfor_shared.meaning import Vectors
from butfor_shared.messages import Graph
from butfor_shared.words import WORD

CLEAR_SHARE = 0.6
"""A report is clearly of the kind of fault that has this share."""
SAME_SUBJECT, RETOLD = 0.75, 1.55
"""For one incident: the least cosine of the subjects, and the least sum with that of the words."""
SIMILAR = 0.7
MOST_SIMILAR, ROWS_AT_ONCE = 5, 256
READABLE_WORDS = range(4, 15)


class Candidate(NamedTuple):
    """A report with a stated cause."""

    profile: Profile
    text: str


class Group(NamedTuple):
    """Reports are known by their place in the run."""

    members: list[int]
    named_after: int
    """The member whose root cause is the group's name, unless the user gave it one."""
    name: str | None = None


class Recurrence(NamedTuple):
    groups: list[Group]
    """The largest first."""
    similar: dict[int, list[int]]
    """For a report, the earlier ones that are most like it."""


def find_recurring(
    graphs: Sequence[Graph], candidates: Mapping[int, Candidate], chosen: Mapping[int, str | None]
) -> Recurrence:
    """`candidates` are in order of time. `chosen` has the user's groups; None keeps one apart."""
    similar = dict(_similar_earlier(candidates))
    groups = [
        _named(members, key, graphs, candidates)
        for key, members in _grouped(candidates, similar, chosen).items()
        if len(members) > 1
    ]
    groups += _worded_alike(graphs, but={*candidates, *chosen})
    return Recurrence(sorted(groups, key=lambda group: -len(group.members)), similar)


def _similar_earlier(candidates: Mapping[int, Candidate]) -> Iterator[tuple[int, list[int]]]:
    """The most alike first."""
    places = list(candidates)
    vectors = np.array([candidate.profile.vector for candidate in candidates.values()])
    for first in range(0, len(places), ROWS_AT_ONCE):
        end = first + ROWS_AT_ONCE
        for row, likeness in enumerate(vectors[first:end] @ vectors[:end].T, start=first):
            near = np.flatnonzero(likeness[:row] >= SIMILAR)
            nearest = near[np.argsort(-likeness[near], kind="stable")[:MOST_SIMILAR]]
            yield places[row], [places[other] for other in nearest]


def _grouped(
    candidates: Mapping[int, Candidate],
    similar: Mapping[int, list[int]],
    chosen: Mapping[int, str | None],
) -> dict[str | int, list[int]]:
    """The members of each group, by the user's name for it or by its first member.

    Each report in turn joins a group or starts one, so a later report never undoes a group.
    """
    group_of: dict[int, str | int] = {place: name for place, name in chosen.items() if name}
    kind_of = {place: _clear_kind(candidate.profile) for place, candidate in candidates.items()}
    first_of_kind: dict[int | None, int] = {}
    for place in group_of:
        first_of_kind.setdefault(kind_of.get(place), place)

    def shares_cause(place: int, other: int) -> bool:
        if kind_of[place] is not None and kind_of[other] is not None:
            return kind_of[place] == kind_of[other]
        return _tell_one_incident(candidates[place], candidates[other])

    for place, kind in kind_of.items():
        if place in chosen:
            continue
        others = [other for other in similar[place] if other in group_of]
        if kind is not None and kind in first_of_kind:
            others.append(first_of_kind[kind])
        partner = next((other for other in others if shares_cause(place, other)), None)
        group_of[place] = place if partner is None else group_of[partner]
        first_of_kind.setdefault(kind, place)

    members: dict[str | int, list[int]] = {}
    for place in dict.fromkeys([*candidates, *chosen]):
        if place in group_of:
            members.setdefault(group_of[place], []).append(place)
    return members


def _clear_kind(profile: Profile) -> int | None:
    kind = int(profile.kinds.argmax())
    return kind if profile.kinds[kind] >= CLEAR_SHARE and not load_kinds().is_broad[kind] else None


def _tell_one_incident(first: Candidate, second: Candidate) -> bool:
    """Words alone would join two incidents on one form, and subjects alone two vague causes."""
    subjects = float(first.profile.subject @ second.profile.subject)
    if subjects < SAME_SUBJECT:
        return False
    a, b = (set(WORD.findall(candidate.text.lower())) for candidate in (first, second))
    return subjects + len(a & b) / sqrt(len(a) * len(b) or 1) >= RETOLD


def _named(
    members: list[int], key: str | int, graphs: Sequence[Graph], candidates: Mapping[int, Candidate]
) -> Group:
    """After its most typical root cause that reads well."""
    vectors = {place: candidates[place].profile.vector for place in members if place in candidates}
    total: Vectors = np.sum(list(vectors.values()), axis=0)

    def merit(place: int) -> tuple[bool, float]:
        graph = graphs[place]
        words = graph.labels[graph.root_causes[0]].split()
        return len(words) in READABLE_WORDS, float(vectors[place] @ total)

    best = max(vectors, key=merit, default=members[0])
    return Group(members, best, key if isinstance(key, str) else None)


def _worded_alike(graphs: Sequence[Graph], but: set[int]) -> list[Group]:
    """Events that the user gave recur only under the same label."""
    groups: dict[str, Group] = {}
    for place, graph in enumerate(graphs):
        if graph.root_causes and place not in but:
            label = graph.labels[graph.root_causes[0]].casefold()
            groups.setdefault(label, Group([], place)).members.append(place)
    return [group for group in groups.values() if len(group.members) > 1]
