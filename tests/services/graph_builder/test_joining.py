"""The builder's handler, fed by the real pair-finder, renderer and aggregator."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from butfor_services.decision_aggregator import Aggregator
from butfor_services.graph_builder import GraphBuilder, by_document
from butfor_services.metrics.ledger import Ledger
from butfor_services.pair_finder import PairFinder
from butfor_services.prompt_renderer import render
from butfor_shared.database import open_database
from butfor_shared.messages import Answer, Document, Evidence, Sweep
from tests.support import document

SWEEP = Sweep(id="s", methods=["direct"], models=["p/a", "p/b"])
WORDS = ("storm", "cut", "stopped")
TEXT = "The storm cut the power, which stopped the pumps."


def findings(error=None, attempt=0, **fields):
    """A document's opening, and its verdicts. Only the first model sees any cause."""
    sweep = SWEEP.model_copy(update={"attempt": attempt})
    sent = Document(**document("d", TEXT, WORDS) | fields)
    opened, _, *items = asyncio.run(PairFinder(sweep).find_pairs(sent))
    aggregator, verdicts = Aggregator(), []
    for item in items:
        aggregator.handle(render(item)[0])
        for model, value in zip(SWEEP.models, (1.0, 0.0), strict=True):
            answer = Answer(question="direct", model=model, reply="r", values=[value], error=error)
            verdicts += aggregator.handle(Evidence(item=item.id, variant="default", answer=answer))
    return [opened, *(finding for verdict in verdicts for finding in by_document(verdict))]


def graphs(messages):
    builder = GraphBuilder()
    built = [graph for message in messages for graph in builder.handle(message)]
    assert len(builder) == 0
    return built


def test_a_graph_names_its_judge_and_carries_the_documents_meta_and_version():
    opened, *verdicts = findings(meta={"team": "ops"})
    (graph,) = graphs([opened, *verdicts])
    assert (graph.judge.method, graph.judge.models) == ("direct", ("p/a",))
    assert (graph.status, graph.meta, graph.root_causes[0]) == ("decided", {"team": "ops"}, "e1")
    assert graph.quotes["e1"] == TEXT
    assert {finding.verdict.version for finding in verdicts} == {graph.version}


@given(st.permutations([*range(1, 7)] * 2))
def test_verdicts_in_any_order_and_repeated_give_the_same_one_graph(order):
    messages = findings()
    assert graphs([messages[0], *(messages[place] for place in order)]) == graphs(messages)


def test_a_graph_with_failed_verdicts_does_not_pass_for_one_with_no_cause():
    (graph,) = graphs(findings(error="the key was refused"))
    assert (graph.status, graph.note) == ("failed", "3 of its 3 pairs failed: the key was refused")


def test_a_cancelled_attempts_failures_do_not_close_the_next_attempts_graph():
    cancelled, again = findings(error="cancelled"), findings(attempt=1)
    (graph,) = graphs([*cancelled[:3], again[0], *cancelled[3:], *again[1:]])
    assert (graph.status, graph.attempt) == ("decided", 1)


def test_a_graph_that_is_given_up_says_why():
    builder, (opened, first, *_) = GraphBuilder(), findings()
    assert builder.handle(opened) == builder.handle(first) == []
    (graph,) = builder.give_up(opened.key, "it expired")
    assert (graph.status, "it expired" in graph.note, len(builder)) == ("failed", True, 0)


@pytest.mark.parametrize(("change", "verdicts"), [({"meta": 2}, 6), ({"text": f"{TEXT} Ok."}, 12)])
def test_an_edit_is_new_work_and_a_change_to_meta_is_not(change, verdicts):
    ledger = Ledger(open_database(""))
    for messages in (findings(meta=1), findings(**change), findings("late", **change)):
        for entry in (*(finding.verdict for finding in messages[1:]), *graphs(messages)):
            ledger.record(entry)
    (latest,) = ledger.graphs("s")
    assert (latest, ledger.progress("s").verdicts) == (*graphs(findings(**change)), verdicts)
