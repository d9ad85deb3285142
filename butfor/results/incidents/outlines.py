"""What is said of one report, in the order in which the terminal, a ticket and the page say it."""

from typing import NamedTuple

from butfor_services.metrics.themes.findings import Finding, finding_of, suspected_causes
from butfor_shared.excerpts import sentence_around
from butfor_shared.messages import Event, Graph, Role
from butfor_shared.messages.graphs import MOST_ROOT_CAUSES
from butfor_shared.messages.links import Chain

HEADLINES: dict[Finding, str] = {
    "established": "A root cause is established",
    "suspected": "No cause is established; one is suspected",
    "none": "No cause is established",
    "unfinished": "It could not be fully analysed",
}
HEADINGS: dict[Role, str] = {
    "trigger": "Trigger",
    "contributing": "Contributing",
    "impact": "Impact",
}


class Outline(NamedTuple):
    finding: Finding
    root_causes: list[Event]
    parts: dict[str, list[Event]]
    """By heading, with none empty. Events that the user gave have no roles, and so no parts."""
    remarks: list[str]
    """The graph's note, if it says more than the headline, and where its witnesses disagree."""


def outline_of(graph: Graph) -> Outline:
    events, finding = {event.id: event for event in graph.events}, finding_of(graph)
    suspected = suspected_causes(graph)
    parts = {"Suspected": suspected}
    for role, heading in HEADINGS.items():
        parts[heading] = [e for e in graph.events if e.role == role and e not in suspected]
    parts = {heading: listed for heading, listed in parts.items() if listed}
    # A graph of release 0.2.0 has no judge and no status, so only its note can say what is amiss.
    is_told = finding in ("none", "suspected") and graph.judge is not None
    remarks = [graph.note] if graph.note and not is_told else []
    if graph.disagreement and "root-cause" not in graph.corrected:
        remarks.append(f"Other readings: {graph.disagreement}")
    return Outline(
        finding=finding,
        root_causes=[events[name] for name in graph.root_causes[:MOST_ROOT_CAUSES]],
        parts=parts,
        remarks=remarks,
    )


def quote_of(event: Event, text: str) -> str:
    """The sentence that holds it. A root cause in the user's own words has none."""
    if event.start == event.end:
        return ""
    start, end = sentence_around(text, (event.start, event.end))
    return one_line(text[start:end])


def is_whole_sentence(label: str, quote: str) -> bool:
    """Then the quote would only repeat the label."""
    return one_line(label) == quote.rstrip(".")


def one_line(words: str) -> str:
    return " ".join(words.split())


def percent(probability: float) -> str:
    """Nothing that a model reads is certain."""
    return f"{min(max(probability, 0.01), 0.99):.0%}"


def spell(graph: Graph, chain: Chain) -> str:
    spelt = graph.labels[chain[0].cause]
    for link in chain:
        arrow = "->" if link.probability is None else f"-({link.probability:.2f})->"
        spelt += f" {arrow} {graph.labels[link.effect]}"
    return one_line(spelt)


def main_chain_of(graph: Graph) -> list[str]:
    """A line, for a graph whose events have no roles to tell of instead."""
    chain = () if graph.has_roles else graph.main_chain()
    return [spell(graph, chain)] if chain else []


def first_root_cause(graph: Graph | None) -> str:
    """For a comparison, in which a run may lack the report."""
    if graph is None:
        return "(not in this run)"
    if graph.root_causes:
        return one_line(graph.labels[graph.root_causes[0]])
    return f"({HEADLINES[finding_of(graph)].lower()})"
