"""Finds the root causes that recur. A false group is worse than a missed one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from butfor_shared.faults import load_faults
from butfor_shared.meaning import WIDTH, Vectors
from butfor_shared.messages import Graph

BROAD = 0.3
"""The likeness of two reports is their meanings' cosine, plus the chance that they have one kind
of fault. A broad kind, such as a bug, counts for only this share."""
SAME, RETOLD = 1.18, 0.92
"""A report joins a group if its mean likeness to the members, or the cosine alone, is this high."""
SIMILAR = 0.7
NEIGHBOURS, MOST_SIMILAR, ROWS_AT_ONCE = 10, 5, 256
READABLE_WORDS = range(4, 15)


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


@dataclass
class _Cluster:
    rows: list[int]
    total: Vectors
    name: str | None = None


def find_recurring(
    graphs: Sequence[Graph], meanings: Mapping[int, Vectors], chosen: Mapping[int, str | None]
) -> Recurrence:
    """`meanings` are in order of time. `chosen` has the user's groups; None keeps a report apart.

    Each report in turn joins a group or starts one, so a later report never undoes a group.
    """
    places = list(meanings)
    vectors = _with_faults(np.array(list(meanings.values()), np.float32).reshape(-1, WIDTH))
    cluster_of = _named_clusters(vectors, [chosen.get(place) for place in places])
    similar = {}
    for row, neighbours in enumerate(_earlier_neighbours(vectors)):
        similar[places[row]] = [places[other] for other in neighbours[:MOST_SIMILAR]]
        if places[row] not in chosen:
            cluster_of[row] = _join(row, vectors[row], [cluster_of.get(n) for n in neighbours])

    groups = []
    for cluster in {id(cluster): cluster for cluster in cluster_of.values()}.values():
        members = [places[row] for row in sorted(cluster.rows)]
        fits = dict(zip(members, vectors[sorted(cluster.rows)] @ cluster.total, strict=True))
        best = max(members, key=lambda place: (_reads_well(graphs[place]), fits[place]))
        groups.append(Group(members, best, cluster.name))
    groups = _with_chosen(groups, {p: name for p, name in chosen.items() if p not in meanings})
    groups += _worded_alike(graphs, but={*meanings, *chosen})
    recurring = [group for group in groups if len(group.members) > 1]
    return Recurrence(sorted(recurring, key=lambda group: -len(group.members)), similar)


def _with_faults(meanings: Vectors) -> Vectors:
    """The product of two rows is the likeness of their reports."""
    faults = load_faults()
    weights = np.where(faults.is_broad, BROAD, 1)
    return np.hstack([meanings, faults.chances(meanings) * np.sqrt(weights)], dtype=np.float32)


def _named_clusters(vectors: Vectors, names: list[str | None]) -> dict[int, _Cluster]:
    clusters: dict[str, _Cluster] = {}
    for row, name in enumerate(names):
        if name:
            cluster = clusters.setdefault(name, _Cluster([], np.zeros_like(vectors[row]), name))
            cluster.rows.append(row)
            cluster.total += vectors[row]
    return {row: cluster for cluster in clusters.values() for row in cluster.rows}


def _earlier_neighbours(vectors: Vectors) -> Iterator[list[int]]:
    """For each row, the rows before it that are similar, the nearest first."""
    for first in range(0, len(vectors), ROWS_AT_ONCE):
        end = first + ROWS_AT_ONCE
        for row, likeness in enumerate(vectors[first:end] @ vectors[:end].T, start=first):
            near = np.flatnonzero(likeness[:row] >= SIMILAR)
            yield near[np.argsort(-likeness[near], kind="stable")[:NEIGHBOURS]].tolist()


def _join(row: int, vector: Vectors, nearby: list[_Cluster | None]) -> _Cluster:
    def likeness(cluster: _Cluster) -> float:
        products = vector * cluster.total / len(cluster.rows)
        return float(max(products.sum(), products[:WIDTH].sum() + SAME - RETOLD))

    best = max(filter(None, nearby), key=likeness, default=None)
    if best is None or likeness(best) < SAME:
        return _Cluster([row], vector.copy())
    best.rows.append(row)
    best.total += vector
    return best


def _reads_well(graph: Graph) -> bool:
    return len(graph.labels[graph.root_causes[0]].split()) in READABLE_WORDS


def _worded_alike(graphs: Sequence[Graph], but: set[int]) -> list[Group]:
    """Events that the user gave recur only under the same label."""
    groups: dict[str, Group] = {}
    for place, graph in enumerate(graphs):
        if graph.root_causes and place not in but:
            label = graph.labels[graph.root_causes[0]].casefold()
            groups.setdefault(label, Group([], place)).members.append(place)
    return list(groups.values())


def _with_chosen(groups: list[Group], chosen: Mapping[int, str | None]) -> list[Group]:
    """The user may also group reports whose root cause has no meaning to go by."""
    named = {group.name: group for group in groups if group.name}
    for place, name in chosen.items():
        if name:
            named.setdefault(name, Group([], place, name)).members.append(place)
    return [*named.values(), *(group for group in groups if not group.name)]
