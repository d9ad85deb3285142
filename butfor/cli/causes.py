"""What `identify` prints about each document."""

from itertools import islice

from butfor.cli.terminal import say, show_table
from butfor.results.formatting import describe
from butfor.results.result import Result
from butfor_services.metrics.summary import who_gave
from butfor_shared.messages.graphs import Graph
from butfor_shared.messages.links import Chain

MOST_DOCUMENTS, MOST_VERDICTS = 10, 40


def show_root_causes(result: Result, count: int) -> None:
    for graph in islice(result.iter_graphs(), MOST_DOCUMENTS):
        say(f"\n{graph.id}", bold=True)
        if graph.note:
            say(f"  {graph.note}")
        for rank, event in enumerate(graph.root_causes[:3], start=1):
            say(f"  {'Root causes' if rank == 1 else '':<12} {rank}. {graph.labels[event]}")
        if chain := graph.main_chain():
            say(f"  {'Main chain':<12} {_spell(graph, chain)}")
    if count > MOST_DOCUMENTS:
        say(f"\n... and {count - MOST_DOCUMENTS} more documents")


def show_why(result: Result, words: str) -> None:
    say(f"\nWhy {words!r}?", bold=True)
    is_named = is_explained = False
    for graph in result.iter_graphs():
        is_named |= any(words.lower() in label.lower() for label in graph.labels.values())
        for chain in graph.why(words):
            is_explained = True
            say(f"  {graph.id}: {_spell(graph, chain)}")
    if not is_explained:
        say(
            "  No cause of it was found."
            if is_named
            else "  No event has these words in its label."
        )


def show_verdicts(result: Result) -> None:
    rows = []
    for verdict in islice(result.iter_verdicts(), MOST_VERDICTS):
        ends = [str(verdict.a_text), str(verdict.b_text)]
        arrow = " -> " if verdict.cause else " / "
        pair = arrow.join(reversed(ends) if verdict.cause == verdict.b else ends)
        said = {True: "causal", False: "not causal", None: verdict.status}[verdict.causal]
        figures = (verdict.probability, verdict.p_factual, verdict.p_counterfactual)
        shown = ["" if figure is None else f"{figure:.2f}" for figure in figures]
        rows.append([str(verdict.document), pair, describe(who_gave(verdict)), said, *shown])
    title = "Verdicts" if len(rows) < MOST_VERDICTS else f"The first {MOST_VERDICTS} verdicts"
    if len({row[2] for row in rows}) == 1:
        title += f" ({rows[0][2]})"
        rows = [[*row[:2], "", *row[3:]] for row in rows]
    show_table(title, ["Document", "Pair", "Method", "Verdict", "P", "P1", "P2"], rows, 4)


def _spell(graph: Graph, chain: Chain) -> str:
    spelt = graph.labels[chain[0].cause]
    for link in chain:
        arrow = "->" if link.probability is None else f"-({link.probability:.2f})->"
        spelt += f" {arrow} {graph.labels[link.effect]}"
    return spelt
