"""Lays out the part of a graph that a reader can take in: the root causes and what follows."""

import textwrap
from collections import defaultdict
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from butfor_shared.messages import Graph, Link
from butfor_shared.messages.links import Chain, chains_from

MOST_EVENTS, PER_ROW = 16, 4
WIDTH, ROW_HEIGHT = 600, 78


class Box(NamedTuple):
    event: str
    label: str
    lines: list[str]
    x: float
    y: float
    rank: int | None


class Arrow(NamedTuple):
    link: Link
    start: Box
    end: Box


class Drawing(NamedTuple):
    boxes: list[Box]
    arrows: list[Arrow]
    height: int
    left_out: int


def draw(graph: Graph, roots: list[str]) -> Drawing:
    links, rows = _grow(graph, roots)
    boxes: dict[str, Box] = {}
    for depth, row in enumerate(rows):
        above = {
            e: [boxes[k.cause].x for k in links if k.effect == e and k.cause in boxes] for e in row
        }
        for place, event in enumerate(sorted(row, key=lambda e: fmean(above[e] or [0]))):
            label = graph.labels[event]
            boxes[event] = Box(
                event,
                label,
                textwrap.wrap(label, 21, max_lines=3, placeholder="…"),
                x=round(WIDTH * (place + 0.5) / len(row)),
                y=ROW_HEIGHT * depth + 8,
                rank=roots.index(event) + 1 if event in roots else None,
            )
    arrows = [Arrow(link, boxes[link.cause], boxes[link.effect]) for link in links]
    linked = {end for link in graph.links for end in (link.cause, link.effect)}
    return Drawing(
        list(boxes.values()), arrows, ROW_HEIGHT * len(rows) - 14, len(linked) - len(boxes)
    )


def _grow(graph: Graph, roots: list[str]) -> tuple[list[Link], list[list[str]]]:
    """The main chain, each root's way into it, then the strongest links that lead on.

    Every link joins one row to the next, so no arrow runs behind a box.
    """
    depths = {roots[0]: 0}
    links: list[Link] = []
    rows: dict[int, list[str]] = defaultdict(list, {0: [roots[0]]})

    def place(event: str, depth: int) -> bool:
        if event not in depths and len(depths) < MOST_EVENTS and len(rows[depth]) < PER_ROW:
            depths[event] = depth
            rows[depth].append(event)
        return depths.get(event) == depth

    def follow(link: Link, most_causes: int = 1) -> bool:
        has_room = link not in links and sum(k.effect == link.effect for k in links) < most_causes
        fits = has_room and link.cause in depths and place(link.effect, depths[link.cause] + 1)
        links.extend([link] * fits)
        return fits

    for link in graph.main_chain():
        follow(link)
    for root in roots[1:]:
        path = _way_in(graph, root, depths)
        if place(root, depths[path[-1].effect] - len(path) if path else min(depths.values())):
            for link in path or graph.steps.get(root, [])[:1]:
                follow(link, most_causes=3)
    strongest = sorted(chain(*graph.steps.values()), key=lambda link: -link.strength)
    while any(map(follow, strongest)):
        pass
    return links, [rows[depth] for depth in sorted(rows) if rows[depth]]


def _way_in(graph: Graph, root: str, drawn: dict[str, int]) -> Chain:
    """The likeliest chain from a root cause to an event that is already drawn."""
    ways = [way for event, way in chains_from(graph.steps, root).items() if event in drawn]
    return max(ways, key=lambda way: way[0])[1] if ways and root not in drawn else ()
