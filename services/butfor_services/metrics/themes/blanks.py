"""Tells a blank template, kept in a folder of reports, from a report."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from butfor_shared.messages import Block, Graph

NOTE = "This is a blank template."
NAME = re.compile(
    r"(?:template|blank|incident|post|mortem|report|review|rca|yyyy|mm|dd|[\W_0])+", re.IGNORECASE
)
"""A file's name with nothing in it of any one incident."""
UNFILLED_TITLE = re.compile(
    r"[^\n.]{0,40}(?:[\[<{][\w ]{0,30}\b(?:title|date|incident name)[\]>}]|YYYY).{0,40}\n",
    re.IGNORECASE,
)
YEAR_OR_TIME = re.compile(r"\b(?:19|20)\d\d\b|\b(?!00:00)\d\d?:\d\d\b")
FEWEST_HEADINGS = 3


def is_blank_template(graph: Graph, text: str, blocks: Sequence[Block]) -> bool:
    """A report that was filled in, but for a placeholder or two, is still a report."""
    has_given_events = bool(graph.events) and not graph.has_roles
    if graph.corrected or has_given_events or graph.status != "decided":
        return False
    name = PurePosixPath(graph.id).stem
    is_named_so = "template" in name.lower() and NAME.fullmatch(name)
    if is_named_so or UNFILLED_TITLE.match(text.lstrip()):
        return bool(is_named_so and not graph.root_causes) or not YEAR_OR_TIME.search(text)
    headings = [text[block.start : block.end] for block in blocks if block.kind == "heading"]
    return len(headings) >= FEWEST_HEADINGS and " ".join(headings).split() == text.split()


def emptied(graph: Graph) -> Graph:
    """A template's examples are the causes of nothing."""
    empty: dict[str, object] = {"events": [], "links": [], "root_causes": [], "quotes": {}}
    empty |= {"witnesses": (), "disagreement": None, "category": None, "note": NOTE}
    return graph.model_copy(update=empty)
