import json

import pytest
from typer.testing import CliRunner

import butfor
from butfor.asking import ask
from butfor.cli.app import app
from butfor_services.graph_builder.sufficiency import record_what_text_says
from butfor_services.graph_builder.what_if import what_if
from butfor_shared.messages import Event, Graph
from butfor_shared.messages.proposals import link_between
from butfor_shared.methods import IRRELEVANT
from tests.causes.reports import IMPACT, LABELS, ROOT, STEP, TEXT, TRIGGER, WRONG, capable


@pytest.fixture
def run(provider, read_keylessly):
    def identify(labels=LABELS, **marks):
        read_keylessly(ROOT)
        provider.respond = capable(labels, **marks)
        return butfor.identify([{"id": "d", "text": TEXT}], model="openai/m", out="run")

    return identify


def test_the_answer_has_the_chain_that_breaks_and_the_quotes(run):
    result = run()
    answer = ask(result, "the upgrade")
    assert (answer.without, answer.outcome, answer.kind) == (TRIGGER, IMPACT, "joint")
    assert answer.would_have_happened is False
    assert answer.chain == answer.quotes == (TRIGGER, STEP, IMPACT)
    assert ask(result, "rolling back").would_have_happened is True
    assert ask(result, "switching off health checks").would_have_happened is None
    done = CliRunner().invoke(app, ["ask", "run", "--without", "the upgrade", "--json"])
    assert json.loads(done.stdout) == answer.model_dump(mode="json")
    done = CliRunner().invoke(app, ["ask", "run", "--without", "the upgrade"])
    assert "No, it would not have happened (joint)." in done.stdout

    with pytest.raises(butfor.BadInput, match=rf"fits 2 events.*\n.*{TRIGGER}\n.*{STEP}$"):
        ask(result, "database")
    with pytest.raises(butfor.BadInput, match=rf"(?s)fits no event.*{ROOT}"):
        ask(result, "the flood")
    with pytest.raises(butfor.BadInput, match="No reports have 'x' in their id"):
        ask(result, "the upgrade", document="x")


def test_causes_that_were_each_enough_are_redundant(run):
    result = run(LABELS | {TRIGGER: ("root-cause", STEP)}, each_enough=[STEP])
    assert len(result.graphs[0].root_causes) == 2
    answer = ask(result, "the upgrade")
    assert (answer.would_have_happened, answer.kind) == (True, "redundant")
    assert answer.chain == (ROOT, STEP, IMPACT)


def test_a_backup_is_pre_empted_and_is_the_path_that_remains(run):
    result = run(LABELS | {WRONG: ("backup", STEP)})
    assert ask(result, "high traffic").kind == "pre-empted"
    answer = ask(result, "the upgrade")
    assert (answer.kind, answer.chain) == ("redundant", (WRONG, STEP, IMPACT))


def test_only_a_model_that_passes_the_control_can_overrule_the_graph(run, provider):
    result = run()

    def respond(seen):
        if seen.model == "no":
            return "No"
        if seen.schema:
            return {"backups": [WRONG]}
        is_no = "held off" in seen.prompt or f'Did "{IRRELEVANT}' in seen.prompt
        return "No" if is_no else "Yes"

    provider.respond = respond
    ignored = ask(result, "the upgrade", model="openai/no")
    assert (ignored.would_have_happened, ignored.models) == (False, ())
    answer = ask(result, "the upgrade", model=["openai/no", "openai/able"])
    assert (answer.would_have_happened, answer.kind) == (True, "redundant")
    assert (answer.models, answer.quotes) == (("openai/able",), (TRIGGER, WRONG))
    assert "The graph says otherwise" in answer.disagreement
    calls = provider.count
    assert ask(result, "the upgrade", model=["openai/no", "openai/able"]) == answer
    assert provider.count == calls


@pytest.mark.parametrize(
    ("remark", "kind"),
    [
        ("Either fault alone would have stopped the line.", "redundant"),
        ("Each of them was enough on its own.", "redundant"),
        ("Either fault alone would have been harmless.", "joint"),
        ("Neither fault was enough.", "joint"),
    ],
)
def test_without_a_model_the_reports_own_words_say_whether_each_was_enough(remark, kind):
    text = f"A belt snapped. A fuse blew. The line stopped. {remark}"
    belt, fuse, stop = events = [
        Event(id="belt", start=0, end=14, role="root-cause"),
        Event(id="fuse", start=16, end=27, role="root-cause"),
        Event(id="stop", start=29, end=45, role="impact"),
    ]
    links = [link_between(cause, stop, 0.9, "v") for cause in (belt, fuse)]
    graph = Graph(id="d", events=events, links=links, root_causes=["belt", "fuse"])
    assert what_if(record_what_text_says(graph, text), text, belt).kind == kind
