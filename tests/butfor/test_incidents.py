"""From a raw report to root causes, with the real encoder."""

import json
from pathlib import Path

import pytest

import butfor
from butfor.cli.app import app
from tests.fakes.provider import Say
from tests.support import document

pytestmark = pytest.mark.xdist_group("hf")
REPORT = (
    "Checkout was down for two hours. The outage happened because the database crashed. "
    "It crashed after the disk filled up. The disk filled up because log rotation had been "
    "disabled. "
    "A network fault was ruled out.\n\nAction items\nWe will add a disk alert."
)
EVENTS = [
    "down",
    "outage",
    "happened",
    "crashed",
    "crashed after",
    "filled",
    "filled up because",
    "disabled",
    "fault",
]
CLOSE_CALLS = document("d", REPORT, EVENTS)
GERMAN = (
    "Die Pumpe fiel aus, weil das Lager nicht geschmiert worden war. Danach stand die Anlage still."
)


@pytest.fixture
def run(capsys):
    """Runs the command in this process, where the encoder is already loaded."""

    def command(*arguments):
        assert not app(list(map(str, arguments)), standalone_mode=False)
        return capsys.readouterr().out

    return command


def encode(text, **options):
    return butfor.identify({"id": "r", "text": text}, method="encoder", **options)


def test_the_root_cause_is_found_though_the_effect_is_told_first():
    result = encode(REPORT)
    (graph,) = result.graphs
    assert "rotation" in graph.labels[graph.root_causes[0]]
    assert sum("crashed" in label for label in graph.labels.values()) == 1
    causes = " ".join(graph.labels[link.cause] for link in graph.links)
    assert ("network" in causes, "alert" in causes) == (False, False)
    assert result.to_networkx().number_of_edges() == len(graph.links) > 0


def test_a_report_with_no_cause_says_so():
    (graph,) = encode("The office has two floors. The canteen is on the ground floor.").graphs
    assert (graph.root_causes, graph.links) == ([], [])
    assert "cause" in graph.note


def test_other_languages_get_no_confident_verdict():
    assert "English" in encode(GERMAN).graphs[0].note
    (verdict,) = butfor.identify(
        document("d", GERMAN, ["fiel", "stand"]), method="encoder"
    ).verdicts
    assert (verdict.status, verdict.probability) == ("undecided", None)


def test_the_command_prints_root_causes_and_chains_and_exports(run, tmp_path):
    (tmp_path / "outage.md").write_bytes(
        f"# Outage\n\n{REPORT}".replace("\n", "\r\n").encode("utf-16")
    )
    printed = run(
        "identify", "outage.md", "--method", "encoder", "--why", "checkout", "--out", "run"
    )
    assert all(part in printed for part in ("Root cause", "Impact", "Why 'checkout'?"))
    assert "rotation" in printed.partition("Why")[2]
    run("report", "run", "--mermaid", "graphs.md", "--csv", "tables")
    assert "flowchart TD" in Path("graphs.md").read_text()
    assert "rotation" in Path("tables/links.csv").read_text()


@pytest.mark.parametrize("answer", ["Yes", "No", "I cannot tell"])
def test_a_model_with_nothing_to_say_leaves_the_encoders_verdicts(provider, answer):
    provider.respond = lambda seen: Say(answer)
    verdicts = butfor.identify(
        CLOSE_CALLS, model="openai/m", method=["encoder", "calibrated"], budget=20
    ).verdicts
    alone, both = (
        {v.item: v.causal for v in verdicts if v.method == m} for m in ("encoder", "calibrated")
    )
    assert alone == both
    assert 0 < sum(bool(v.answers) for v in verdicts) <= 4


@pytest.mark.parametrize(("sure", "is_heeded"), [(0.9, False), (0.999, True)])
def test_an_unfitted_model_is_heeded_only_when_it_is_decisive(provider, sure, is_heeded):
    def respond(seen):
        yes = 1 - sure if "had not" in seen.question else sure
        return Say("Yes", tokens={"Yes": yes, "No": 1 - yes})

    provider.respond = respond
    verdicts = butfor.identify(
        CLOSE_CALLS, model="openai/m", method=["encoder", "calibrated"]
    ).verdicts
    alone, both = (
        sum(v.causal for v in verdicts if v.method == m) for m in ("encoder", "calibrated")
    )
    assert both > alone if is_heeded else both == alone


def test_an_audit_holds_each_topic_out_and_sets_its_own_threshold(data):
    verdicts = butfor.audit("text-length", method="encoder", limit=4, data=data).verdicts
    assert all(v.scores.held_out and v.scores.balanced for v in verdicts)
    assert all(v.causal == (v.probability > 0.5) for v in verdicts)


def test_a_calibration_is_fitted_saved_and_used(provider, run):
    """The labels contradict the encoder, and the model knows them."""
    text = "Report {}: the storm hit the coast. Later the clinic closed."
    records = [
        document(
            f"d{n}",
            text.format(n),
            ["hit", "closed"],
            pairs=[{"a": "e1", "b": "e2", "causal": n % 2 == 0}],
        )
        for n in range(60)
    ]
    Path("wide.json").write_text(json.dumps({"rule": {"delta_p": 0, "reach": [-20, 20]}}))
    is_even = lambda seen: int(seen.prompt.split("Report ")[1].split(":")[0]) % 2 == 0  # noqa: E731
    provider.respond = lambda seen: "Yes" if is_even(seen) != ("had not" in seen.question) else "No"
    butfor.identify(records, model="openai/m", calibration="wide.json", out="run")
    assert "100.0" in run("calibrate", "run", "--out", "mine.json").partition("fitted rule")[2]
    result = butfor.identify(records, calibration="mine.json", out="run")
    assert (result.metrics.pairs[0].oa.value, provider.count) == (100, 240)
    with pytest.raises(butfor.BadInput, match="is for openai/m"):
        butfor.identify(records, model="openai/other", calibration="mine.json")
