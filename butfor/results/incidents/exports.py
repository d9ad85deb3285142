"""A review for other tools: JSON, tables and Markdown."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from butfor.results.incidents.outlines import (
    HEADINGS,
    HEADLINES,
    first_root_cause,
    main_chain_of,
    one_line,
    outline_of,
    percent,
    quote_of,
)
from butfor.results.incidents.reviews import Review
from butfor.results.spreadsheet import to_csv
from butfor_services.metrics.themes.changes import compare_runs
from butfor_services.metrics.themes.trends import count_categories, date_of, fields_of
from butfor_shared.messages import Graph

RECURRING, REPORTS = "recurring.json", "reports.csv"
SEPARATOR = " | "
Rows = Iterator[list[object]]


def run_files(review: Review) -> Iterator[tuple[str, list[str]]]:
    yield RECURRING, [json.dumps(recurring(review), indent=2, ensure_ascii=False)]
    yield REPORTS, [reports_csv(review)]


def tables(reviews: Mapping[str, Review]) -> Iterator[tuple[str, str]]:
    """Each file's name and text: those of one run, or the changes between several."""
    if len(reviews) > 1:
        yield "changes.csv", _file(_changes(reviews))
        return
    [review] = reviews.values()
    yield REPORTS, reports_csv(review)
    yield "links.csv", _file(_links(review))
    yield "recurring.csv", _file(_recurring(review))
    yield "trends.csv", _file(_trends(review))
    yield "without-action.csv", _file(_without_action(review))


def recurring(review: Review) -> list[dict[str, Any]]:
    """`quotes` has one for each of `documents`."""
    return [
        {
            "name": one_line(review.name_of(group)),
            "documents": [review.graphs[place].id for place in group.members],
            "quotes": [root_quote(review, place) for place in group.members],
            "category": review.graphs[group.named_after].category,
            "corrected": group.name is not None,
        }
        for group in review.groups
    ]


def report_rows(review: Review) -> list[dict[str, object]]:
    """One for each report. A field of its `meta` is a column too, as `meta.NAME`."""
    return [_report_row(review, place) for place in review.reports]


def reports_csv(review: Review) -> str:
    rows = report_rows(review)
    header = list(dict.fromkeys(name for row in rows for name in row)) or ["document"]
    return _file(iter([list(header), *([row.get(name) for name in header] for row in rows)]))


def root_quote(review: Review, place: int) -> str:
    graph = review.graphs[place]
    roots = (event for event in graph.events if event.id in graph.root_causes[:1])
    return next((quote_of(root, review.sources[place].text) for root in roots), "")


def ticket(review: Review, document: str) -> str:
    return ticket_at(review, review.place_of(document))


def ticket_at(review: Review, place: int) -> str:
    """One report as Markdown."""
    graph, text = review.graphs[place], review.sources[place].text
    outline = outline_of(graph)
    paragraphs = [f"## {_inert(graph.id)}"]
    if not outline.root_causes:
        paragraphs.append(f"**{HEADLINES[outline.finding]}.**")
    paragraphs += map(_inert, outline.remarks)
    for root in outline.root_causes:
        likelihood = f" ({percent(root.probability)} likely)" if root.probability else ""
        paragraphs.append(f"**Root cause{likelihood}:** {_inert(graph.labels[root.id])}")
        if quote := quote_of(root, text):
            paragraphs.append(f"> {_inert(quote)}")
    if graph.category:
        paragraphs.append(f"**Category:** {_inert(graph.category)}")
    lists = {name: [graph.labels[e.id] for e in events] for name, events in outline.parts.items()}
    lists["Main chain"] = main_chain_of(graph)
    lists["Action items"] = [graph.labels[e.id] for e in graph.events if e.role == "action"]
    lists["No action item for"] = [graph.labels[name] for name in graph.causes_without_action]
    lists["Similar earlier reports"] = _similar(review, place)
    for heading, lines in lists.items():
        if lines:
            paragraphs += [f"### {heading}", "\n".join(f"- {_inert(line)}" for line in lines)]
    if graph.corrected:
        paragraphs.append(f"Corrected: {', '.join(graph.corrected).replace('-', ' ')}.")
    return "\n\n".join(paragraphs)


def mermaid(graph: Graph) -> str:
    return f"## {_inert(graph.id)}\n\n```mermaid\n{graph.to_mermaid()}\n```\n"


def _report_row(review: Review, place: int) -> dict[str, object]:
    graph, group = review.graphs[place], review.group_of.get(place)
    outline = outline_of(graph)
    roots = outline.root_causes

    def labels(events: list[str]) -> str:
        return SEPARATOR.join(one_line(graph.labels[name]) for name in events)

    parts = {
        heading.lower(): labels([event.id for event in outline.parts.get(heading, ())])
        for heading in ("Suspected", *HEADINGS.values())
    }
    return {
        "document": graph.id,
        "date": date_of(graph),
        "finding": outline.finding,
        "root_cause": labels(graph.root_causes[:1]),
        "probability": roots[0].probability if roots else None,
        "quote": root_quote(review, place),
        "category": graph.category,
        "other_root_causes": labels(graph.root_causes[1:]),
        **parts,
        "without_action": labels(graph.causes_without_action),
        "recurs_as": one_line(review.name_of(group)) if group else "",
        "similar_earlier": SEPARATOR.join(_similar(review, place)),
        "corrected": SEPARATOR.join(graph.corrected),
        "note": graph.note,
        "disagreement": graph.disagreement,
        **{f"meta.{name}": SEPARATOR.join(values) for name, values in fields_of(graph).items()},
    }


def _similar(review: Review, place: int) -> list[str]:
    return [review.graphs[other].id for other in review.similar.get(place, ())]


def _links(review: Review) -> Rows:
    yield ["document", "cause", "effect", "probability", "root_cause_rank"]
    for graph in review.graphs:
        ranks = {event: rank for rank, event in enumerate(graph.root_causes, start=1)}
        for link in graph.links:
            ends = graph.labels[link.cause], graph.labels[link.effect]
            yield [graph.id, *ends, link.probability, ranks.get(link.cause)]


def _recurring(review: Review) -> Rows:
    yield ["name", "reports", "document", "quote"]
    for group in recurring(review):
        for document, quote in zip(group["documents"], group["quotes"], strict=True):
            yield [group["name"], len(group["documents"]), document, quote]


def _trends(review: Review) -> Rows:
    yield ["field", "value", "category", "reports"]
    for key, count in sorted(count_categories(list(review.reports.values())).items()):
        yield [*key, count]


def _without_action(review: Review) -> Rows:
    yield ["document", "role", "cause", "quote"]
    for place, graph in review.reports.items():
        lacking, text = set(graph.causes_without_action), review.sources[place].text
        for event in graph.events:
            if event.id in lacking:
                yield [graph.id, event.role, graph.labels[event.id], quote_of(event, text)]


def _changes(reviews: Mapping[str, Review]) -> Rows:
    yield ["document", "change", "run_before", "run_after", "before", "after"]
    for (first, earlier), (second, later) in pairwise(reviews.items()):
        for change in compare_runs(earlier.graphs, later.graphs):
            causes = first_root_cause(change.before), first_root_cause(change.after)
            yield [change.document, change.kind, first, second, *causes]


def _file(rows: Rows) -> str:
    return to_csv(rows).rstrip("\r\n")


def _inert(words: str) -> str:
    """Text that a tracker shows as it is: with no markup, link, mention or reference."""
    line = re.sub(r"[\\`*_\[\]<>&|~$]|^[-+=]|(?<=^\d)[.)]", r"\\\g<0>", one_line(words))
    # Trackers look for mentions after they have read the escapes, so those need a word joiner.
    return re.sub(r"[@#]", r"\\\g<0>&#8288;", line)
