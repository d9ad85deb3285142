"""Joins each document of an `identify` run to its verdicts and its graph."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from butfor_services.graph_builder.building import build_graph
from butfor_shared.messages import Event, Expected, Graph, Method, Sweep, Verdict
from butfor_shared.methods import judges

BEST_FIRST: tuple[Method, ...] = ("calibrated", "encoder", "two-way", "potential-outcomes", "vote")


class Analysis(NamedTuple):
    text: str
    graph: Graph
    verdicts: dict[str, Verdict]
    """Those behind the links, by id."""


def analyse(
    sweep: Sweep,
    documents: Iterable[dict[str, Any]],
    parts: Iterator[Expected],
    verdicts: Iterator[Verdict],
) -> Iterator[Analysis]:
    """The graphs come from the best method that was run. All is in the order of the input."""
    ranks = {method: rank for rank, method in enumerate(BEST_FIRST)}
    everyone = judges(sweep, "pair")
    judge = min(everyone, key=lambda judge: ranks.get(judge.method, len(ranks)))
    by_document = groupby(verdicts, lambda verdict: verdict.position[0])
    (position, group), part = next(by_document, (None, iter(()))), next(parts, None)
    for place, document in enumerate(documents):
        given = []
        if place == position:
            given = [v for v in group if (v.method, v.models, v.variant, v.trial) == judge]
            position, group = next(by_document, (None, iter(())))
        while part and part.position < place:
            part = next(parts, None)
        text, events, awaited, note = document["text"], _given_events(document), -1, None
        if part and part.position == place:
            events = events or list(part.events)
            awaited, note = part.verdicts // len(everyone), part.note
        graph = build_graph(document["id"], text, events, given, note or _gaps(given, awaited))
        yield Analysis(text, graph, {v.id: v for v in given if v.causal})


def _given_events(document: dict[str, Any]) -> list[Event]:
    text = document["text"]
    return [
        Event(**event | {"label": event["label"] or text[event["start"] : event["end"]]})
        for event in document["events"] or ()
    ]


def _gaps(verdicts: list[Verdict], awaited: int) -> str | None:
    """A graph with verdicts missing must not pass for one that found no cause."""
    statuses = [verdict.status for verdict in verdicts]
    if len(statuses) != awaited or "failed" in statuses:
        return "Some of its pairs have no verdict yet; run the same command again."
    undecided = statuses.count("undecided")
    return f"{undecided} of its {awaited} pairs are undecided." if undecided else None
