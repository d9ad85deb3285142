"""What `identify` prints: each report's causes, and what the reports show together."""

import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Mapping
from itertools import islice, pairwise

from butfor.cli.terminal import complain, say, show_table
from butfor.results.formatting import describe
from butfor.results.incidents import Review
from butfor.results.incidents.outlines import (
    HEADLINES,
    first_root_cause,
    is_whole_sentence,
    main_chain_of,
    one_line,
    outline_of,
    percent,
    quote_of,
    spell,
)
from butfor.results.result import Result
from butfor_services.metrics.judges import judge_of
from butfor_services.metrics.themes.changes import compare_runs
from butfor_services.metrics.themes.findings import finding_of, lacks_action

MOST_REPORTS, MOST_GROUPS, MOST_NAMES, MOST_CHANGES, MOST_VERDICTS = 10, 10, 5, 20, 40
HEADING_WIDTH = 14


def show_root_causes(result: Result) -> None:
    """The reports that this command named come first."""
    review, named = result.review, set(result.named)
    places = [place for place, graph in review.reports.items() if graph.id in named]
    shown = (places or list(review.reports))[:MOST_REPORTS]
    for place in shown:
        _show_report(review, place)
    if len(review.reports) > len(shown):
        say(f"\n... and {len(review.reports) - len(shown):,} more on the page")
    if len(review.reports) > 1:
        _show_overview(review)
    if review.templates:
        names = _some([review.graphs[place].id for place in sorted(review.templates)])
        say(f"\nNot counted, as blank templates: {names}")
    show_problems(review)


def show_problems(review: Review) -> None:
    for problem in review.problems:
        complain(f"Not applied: {problem}")


def show_why(result: Result, words: str) -> None:
    say(f"\nWhy {words!r}?", bold=True)
    is_named = is_explained = False
    for graph in result.review.graphs:
        is_named |= any(words.lower() in label.lower() for label in graph.labels.values())
        for chain in graph.why(words):
            is_explained = True
            say(f"  {graph.id}: {spell(graph, chain)}")
    if not is_named:
        say("  No event has these words in its label.")
    elif not is_explained:
        say("  No cause of it was found.")


def show_changes(reviews: Mapping[str, Review]) -> None:
    for (first, earlier), (second, later) in pairwise(reviews.items()):
        changes = list(compare_runs(earlier.graphs, later.graphs))
        counts = Counter(change.kind for change in changes)
        shared = counts["changed"] + counts["same"]
        say(f"\nThe root cause changed in {counts['changed']:,} of {shared:,} reports", bold=True)
        for change in islice((each for each in changes if each.kind == "changed"), MOST_CHANGES):
            say(f"\n{change.document}")
            _line(first, first_root_cause(change.before))
            _line(second, first_root_cause(change.after))
        if counts["changed"] > MOST_CHANGES:
            say(f"\n... and {counts['changed'] - MOST_CHANGES:,} more on the page")
        if counts["added"] or counts["removed"]:
            say(f"\nOnly in {first}: {counts['removed']:,}. Only in {second}: {counts['added']:,}.")


def show_verdicts(result: Result) -> None:
    rows = []
    for verdict in islice(result.iter_verdicts(), MOST_VERDICTS):
        ends = [str(verdict.a_text), str(verdict.b_text)]
        arrow = " -> " if verdict.cause else " / "
        pair = arrow.join(reversed(ends) if verdict.cause == verdict.b else ends)
        said = {True: "causal", False: "not causal", None: verdict.status}[verdict.causal]
        figures = (verdict.probability, verdict.p_factual, verdict.p_counterfactual)
        shown = ["" if figure is None else f"{figure:.2f}" for figure in figures]
        rows.append([str(verdict.document), pair, describe(judge_of(verdict)), said, *shown])
    title = "Verdicts" if len(rows) < MOST_VERDICTS else f"The first {MOST_VERDICTS} verdicts"
    if len({row[2] for row in rows}) == 1:
        title += f" ({rows[0][2]})"
        rows = [[*row[:2], "", *row[3:]] for row in rows]
    show_table(title, ["Document", "Pair", "Method", "Verdict", "P", "P1", "P2"], rows, 4)


def _show_report(review: Review, place: int) -> None:
    graph, text = review.graphs[place], review.sources[place].text
    outline = outline_of(graph)
    say(f"\n{graph.id}", bold=True)
    if not outline.root_causes:
        say(f"  {HEADLINES[outline.finding]}.")
    for root in outline.root_causes:
        likelihood = f" ({percent(root.probability)} likely)" if root.probability else ""
        label, quote = graph.labels[root.id], quote_of(root, text)
        if is_whole_sentence(label, quote):
            _line("Root cause", f'"{quote}"{likelihood}')
        else:
            _line("Root cause", label + likelihood)
            _lines("", [f'"{quote}"'] if quote and root.role else [])
    _lines("Note", outline.remarks)
    for heading, events in outline.parts.items():
        _lines(heading, [graph.labels[event.id] for event in events])
    _lines("Main chain", main_chain_of(graph))
    if graph.category:
        _line("Category", graph.category)
    if lacks_action(graph):
        _line("Action items", "None found for the root cause")
    if similar := review.similar.get(place):
        _line("Similar to", _some([review.graphs[other].id for other in similar]))
    if graph.corrected:
        _line("Corrected", ", ".join(graph.corrected).replace("-", " "))


def _show_overview(review: Review) -> None:
    graphs = list(review.reports.values())
    findings = Counter(map(finding_of, graphs))
    say(f"\n{len(graphs):,} reports", bold=True)
    told = {
        "establish one": findings["established"],
        "only suspect one": findings["suspected"],
        "establish none": findings["none"],
        "could not be fully analysed": findings["unfinished"],
    }
    _line("Root causes", ", ".join(f"{count:,} {what}" for what, count in told.items() if count))
    if categories := Counter(graph.category for graph in graphs if graph.category):
        _line("Categories", ", ".join(f"{name} {n:,}" for name, n in categories.most_common()))
    if lacking := sum(map(lacks_action, graphs)):
        _line("No action", f"In {lacking:,}, no action item was found for the root cause")
    for number, group in enumerate(review.groups[:MOST_GROUPS]):
        name = f"{len(group.members):,} times: {review.name_of(group)}"
        _line("" if number else "Recurring", name)
        _line("", f"({_some([review.graphs[place].id for place in group.members])})")
    if len(review.groups) > MOST_GROUPS:
        _line("", f"... and {len(review.groups) - MOST_GROUPS:,} more on the page")


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMES:,} more" if len(names) > MOST_NAMES else ""
    return ", ".join(names[:MOST_NAMES]) + more


def _lines(heading: str, lines: list[str]) -> None:
    for number, words in enumerate(lines):
        _line("" if number else heading, words)


def _line(heading: str, words: str) -> None:
    """In a pipe it stays one line, for grep."""
    lead, words = f"  {heading:<{HEADING_WIDTH - 1}} ", one_line(words)
    if not sys.stdout.isatty():
        say(lead + words)
        return
    width, indent = shutil.get_terminal_size().columns, " " * (len(lead) + 2)
    say(textwrap.fill(words, max(width, 40), initial_indent=lead, subsequent_indent=indent))
