"""The page of an `identify` run: an index, and a record for each report that is read on demand."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import orjson
from markupsafe import Markup

from butfor.results.incidents import exports
from butfor.results.incidents.drawing import drawn_links
from butfor.results.incidents.outlines import (
    HEADLINES,
    first_root_cause,
    one_line,
    outline_of,
    quote_of,
)
from butfor.results.incidents.reviews import Review
from butfor.results.report import Report
from butfor.results.report.examples import PageData
from butfor_services.metrics.themes.changes import compare_runs
from butfor_services.metrics.themes.findings import finding_of, lacks_action, suspected_causes
from butfor_services.metrics.themes.trends import countable_fields, date_of, fields_of
from butfor_services.model_gateway.store import AnswerStore
from butfor_shared.excerpts import excerpt, sentence_around
from butfor_shared.messages import Event, Graph, Link, Wording

SCRIPTS = [
    "vendor/dagre.min.js",
    *(
        f"scripts/{name}.js"
        for name in ("common", "charts", "overview", "graph", "text", "corrections", "incident")
    ),
    "scripts/main.js",
]
MOST_LINKS = 200
"""Listed for one report. links.csv has them all."""
LONGEST_TITLE = 160
EVENT_FIELDS = (
    *("id", "role", "suspected", "probability"),
    *("addresses", "addresses_guessed", "needs", "backups"),
)


def identify_page(
    report: Report, reviews: Mapping[str, Review], store: AnswerStore | None
) -> Iterator[str]:
    """Its lines. Of several runs it shows what changed, and then the last one."""
    name, review = list(reviews.items())[-1]
    if store and len(reviews) == 1:
        _add_answers(report.page, review, store)
    return report.html(
        template="incidents.html",
        package="butfor.results.incidents",
        scripts=SCRIPTS,
        index=_embedded(_index(name if len(reviews) > 1 else "", review)),
        records=(
            _embedded(_record(review, place, report.page)) for place in range(len(review.graphs))
        ),
        comparisons=[_comparison(*runs) for runs in pairwise(reviews.items())],
        problems=review.problems,
    )


def _index(name: str, review: Review) -> dict[str, Any]:
    fields, file = countable_fields(list(review.reports.values())), review.corrections_file
    return {
        "name": name,
        "headlines": HEADLINES,
        "categories": review.categories,
        "fields": fields,
        "reports": [_entry(review, place, fields) for place in range(len(review.graphs))],
        "groups": [
            {
                "name": one_line(review.name_of(group)),
                "members": group.members,
                "category": review.graphs[group.named_after].category,
                "isCorrected": group.name is not None,
            }
            for group in review.groups
        ],
        "csv": exports.reports_csv(review),
        "corrections": file and {"file": file.name, "exists": file.exists()},
    }


def _entry(review: Review, place: int, countable: list[str]) -> dict[str, Any]:
    graph, fields = review.graphs[place], fields_of(review.graphs[place])
    causes = [*graph.root_causes, *(event.id for event in suspected_causes(graph))]
    return {
        "id": graph.id,
        "title": _title(review, place),
        "date": date_of(graph),
        "fields": [fields.get(name, []) for name in countable],
        "finding": finding_of(graph),
        "cause": one_line(graph.labels[causes[0]]) if causes else None,
        "category": graph.category,
        "lacksAction": lacks_action(graph),
        "isCorrected": bool(graph.corrected),
        "isTemplate": place in review.templates,
    }


def _title(review: Review, place: int) -> str:
    """Its `title` field, or its top heading if it opens with one, or else its id."""
    graph, (text, blocks) = review.graphs[place], review.sources[place]
    titles = fields_of(graph).get("title", [])
    headings = [block for block in blocks if block.kind == "heading"]
    if headings and not text[: headings[0].start].strip():
        first, *others = headings
        if all(other.level > first.level for other in others):
            titles.append(text[first.start : first.end])
    return next((one_line(title) for title in titles if len(title) <= LONGEST_TITLE), graph.id)


def _record(review: Review, place: int, page: PageData) -> dict[str, Any]:
    graph, (text, blocks) = review.graphs[place], review.sources[place]
    outline, drawn, listed = outline_of(graph), drawn_links(graph), _listed_links(graph)
    return {
        "text": text,
        "blocks": [(block.kind, block.start, block.end) for block in blocks],
        "events": [_event(graph, event) for event in graph.events],
        "rootCauses": [{"id": e.id, "quote": quote_of(e, text)} for e in outline.root_causes],
        "parts": [(name, [event.id for event in events]) for name, events in outline.parts.items()],
        "remarks": outline.remarks,
        "withoutAction": graph.causes_without_action,
        "arrows": [_link(link, text) for link in drawn],
        "otherLinks": [_link(link, text) for link in listed if link not in drawn],
        "answered": [link.verdict for link in [*drawn, *listed] if link.verdict in page.cells],
        "linkCount": len(graph.links),
        "similar": review.similar.get(place, []),
        "models": graph.judge.models if graph.judge else (),
        "corrections": [
            correction.model_dump(exclude_none=True)
            for correction in (review.corrections if graph.corrected else ())
            if correction.report == graph.id
        ],
        "ticket": exports.ticket_at(review, place),
    }


def _event(graph: Graph, event: Event) -> dict[str, Any]:
    spans = dict.fromkeys(event.spans)
    return {
        **{name: getattr(event, name) for name in EVENT_FIELDS},
        "label": one_line(graph.labels[event.id]),
        "spans": [(start, end) for start, end in spans if start < end],
    }


def _link(link: Link, text: str) -> dict[str, Any]:
    spans = sorted(span for span in (link.cause_span, link.effect_span) if span[0] < span[1])
    return {
        **link.model_dump(include={"cause", "effect", "probability", "verdict"}),
        "spans": spans,
        "sentences": [sentence_around(text, span) for span in spans if text],
    }


def _listed_links(graph: Graph) -> list[Link]:
    return sorted(graph.links, key=lambda link: -link.strength)[:MOST_LINKS]


def _add_answers(page: PageData, review: Review, store: AnswerStore) -> None:
    """What the models said of each link, while the page has room."""
    for graph, (text, _) in zip(review.graphs, review.sources, strict=True):
        if not any(link.verdict in review.verdicts for link in graph.links):
            continue
        for link in [*drawn_links(graph), *_listed_links(graph)]:
            verdict = review.verdicts.get(link.verdict)
            if verdict and verdict.id not in page.cells and page.has_room(0.8):
                passage, focus = excerpt(text, [link.cause_span, link.effect_span])
                shown = Wording(passage=passage, question="", focus=focus)
                page.add(verdict, store, [verdict.id], None if verdict.revision else shown)


def _comparison(earlier: tuple[str, Review], later: tuple[str, Review]) -> dict[str, Any]:
    changes = list(compare_runs(earlier[1].graphs, later[1].graphs))
    return {
        "before": earlier[0],
        "after": later[0],
        "counts": Counter(change.kind for change in changes),
        "rows": [
            (change.document, first_root_cause(change.before), first_root_cause(change.after))
            for change in sorted(changes, key=lambda change: change.kind != "changed")
            if change.kind != "same"
        ],
    }


def _embedded(value: object) -> Markup:
    """JSON that nothing in a document can use to end its script element."""
    return Markup(orjson.dumps(value).decode().replace("<", "\\u003c"))
