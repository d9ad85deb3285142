"""Actual causes, by the modified definition of Halpern and Pearl (Halpern, 2016).

A set of events is an actual cause of an outcome if undoing them undoes it, with some other events
held as they actually were, and no smaller set would do.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from graphlib import TopologicalSorter
from itertools import product
from typing import Literal, NamedTuple

Way = Mapping[str, bool]
"""Conditions that together bring an event about: the events that must happen, or must not."""
Model = Mapping[str, Sequence[Way]]
"""An event happens if any of its ways holds. There must be no cycle."""
HAPPENS: Sequence[Way] = ({},)
DOES_NOT_HAPPEN: Sequence[Way] = ()

Kind = Literal["but-for", "joint", "redundant", "pre-empted"]


class Undoing(NamedTuple):
    """One way to change an event from what it actually was."""

    forced: frozenset[str] = frozenset()
    """The events that are intervened on: the candidate cause."""
    changed: frozenset[str] = frozenset()
    """Those that must change, as far as another way might want them held."""
    held: frozenset[str] = frozenset()
    """Those that are held as they actually were: the witness."""


def name_causes(model: Model, outcome: str) -> dict[str, Kind]:
    """Each cause of the outcome, and each event that stood ready to be one.

    but-for: without it, the outcome would have been different.
    joint: the same, and so it is for some other event that is not on its chain.
    redundant: it is an actual cause or part of one, yet the outcome would have been the same.
    pre-empted: it is none, but it would have been, had one of the redundant causes not acted.
    """
    actual = evaluate(model)
    causes = _members(actual_causes(model, outcome))
    worlds = {cause: evaluate(undone(model, cause)) for cause in causes}
    needed = {cause for cause in causes if worlds[cause][outcome] != actual[outcome]}
    before = ancestors(model)
    kinds: dict[str, Kind] = dict.fromkeys(causes, "redundant")
    for cause in needed:
        beside = (other for other in needed - before[cause] if cause not in before[other])
        kinds[cause] = "joint" if set(beside) - {cause} else "but-for"
    for cause in causes - needed:
        for backup in _members(actual_causes(undone(model, cause), outcome)) - causes:
            if worlds[cause][backup] == actual[backup]:
                kinds[backup] = "pre-empted"
    return kinds


def actual_causes(model: Model, outcome: str) -> set[frozenset[str]]:
    """Works from the first events to the outcome, finding the ways to change each in turn.

    Any event may be held, so a way fails only if it needs one event both changed and held.
    """
    actual, relevant = evaluate(model), ancestors(model)[outcome] | {outcome}
    ever_held = {
        parent
        for event in relevant
        for way in model[event]
        for parent, value in way.items()
        if (value == actual[parent]) != actual[event]
    }
    undoings: dict[str, list[Undoing]] = {}

    def setting(event: str, value: bool) -> list[Undoing]:
        return [Undoing(held=frozenset({event}))] if value == actual[event] else undoings[event]

    def breaking(way: Way) -> list[Undoing]:
        """Any one of its conditions will do."""
        return [each for parent, value in way.items() for each in setting(parent, not value)]

    def completing(way: Way) -> list[Undoing]:
        return _all_of(setting(parent, value) for parent, value in way.items())

    for event in _in_order(model):
        if event not in relevant:
            continue
        if actual[event]:
            found = _all_of(map(breaking, model[event]))
        else:
            found = [each for way in model[event] for each in completing(way)]
        if event != outcome:
            found.append(Undoing(forced=frozenset({event})))
        undoings[event] = _combined(found, [Undoing(changed=frozenset({event} & ever_held))])
    smallest = _least(Undoing(each.forced) for each in undoings[outcome])
    return {each.forced for each in smallest}


def evaluate(model: Model) -> dict[str, bool]:
    world: dict[str, bool] = {}
    for event in _in_order(model):
        world[event] = any(all(world[p] == v for p, v in way.items()) for way in model[event])
    return world


def undone(model: Model, event: str) -> Model:
    """With this event made not to happen, or to happen if it actually did not."""
    return {**model, event: DOES_NOT_HAPPEN if evaluate(model)[event] else HAPPENS}


def ancestors(model: Model) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for event in _in_order(model):
        parents = _parents(model[event])
        found[event] = parents.union(*(found[parent] for parent in parents))
    return found


def _all_of(choices: Iterable[list[Undoing]]) -> list[Undoing]:
    """The ways to take one from each list at once."""
    return reduce(_combined, choices, [Undoing()])


def _combined(firsts: list[Undoing], seconds: list[Undoing]) -> list[Undoing]:
    both = (
        Undoing(a.forced | b.forced, a.changed | b.changed, a.held | b.held)
        for a, b in product(firsts, seconds)
    )
    return _least(each for each in both if each.changed.isdisjoint(each.held))


def _least(undoings: Iterable[Undoing]) -> list[Undoing]:
    """Without any that asks for all that another does, and more."""
    kept: list[Undoing] = []
    for undoing in sorted(set(undoings), key=lambda each: sum(map(len, each))):
        if not any(all(map(frozenset.issubset, other, undoing)) for other in kept):
            kept.append(undoing)
    return kept


def _in_order(model: Model) -> Iterable[str]:
    return TopologicalSorter({event: _parents(model[event]) for event in model}).static_order()


def _parents(ways: Sequence[Way]) -> set[str]:
    return {parent for way in ways for parent in way}


def _members(causes: Iterable[frozenset[str]]) -> set[str]:
    return {event for cause in causes for event in cause}
