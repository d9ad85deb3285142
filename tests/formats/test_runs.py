"""Run folders that release 0.2.0 wrote open whole, and resume with no new call."""

from pathlib import Path

import pytest

import butfor
from butfor.cli.app import app
from tests.fakes.provider import FakeProvider
from tests.formats.folders import causes, restore
from tests.support import labelled, read_lines

PAID = {"model": "openai/m", "method": "potential-outcomes"}
PAIRS = [labelled("a", True), labelled("b", False)]
COMMANDS = {
    "audit": lambda **to: butfor.audit(
        "contingency-fresh", model="openai/m", limit=2, samples=1, **to
    ),
    "pairs": lambda **to: butfor.identify(PAIRS, **PAID, **to),
    "raw-paid": lambda **to: butfor.identify("reports", budget=10, **PAID, **to),
}
VERDICTS = {"audit": 4, "pairs": 2, "raw-paid": 3, "raw": 7}


@pytest.mark.parametrize("name", VERDICTS)
def test_it_opens_whole(name):
    restore(name)
    stored = [] if name == "audit" else read_lines("run/graphs.jsonl")
    assert not app(["report", "run"], standalone_mode=False)
    result = butfor.load("run")
    assert (result.complete, len(result.verdicts)) == (True, VERDICTS[name])
    assert causes(graph.model_dump() for graph in result.graphs) == causes(stored)
    if name == "raw":
        assert "cleaner unplugged the freezer" in Path("run/report.html").read_text()


@pytest.mark.parametrize("name", COMMANDS)
def test_it_resumes_with_no_new_call(name, provider):
    restore(name)
    for _ in range(2):
        result = COMMANDS[name](out="run")
        assert (result.complete, result.metrics.decided) == (True, VERDICTS[name])
        assert (provider.count, result.reused.answers > 0) == (0, True)


@pytest.mark.parametrize("name", ["audit", "pairs"])
def test_an_unfinished_one_is_found_with_no_folder_named(name, provider):
    folder = Path("runs", f"{'audit' if name == 'audit' else 'identify'}-0123abcd")
    restore(name, to=folder)
    assert (COMMANDS[name]().folder, provider.count) == (folder.resolve(), 0)


def test_only_the_first_address_adopts_its_answers(provider, monkeypatch):
    restore("pairs")
    COMMANDS["pairs"](out="run")
    with FakeProvider() as other:
        for variable, value in other.environment().items():
            monkeypatch.setenv(variable, value)
        COMMANDS["pairs"](out="run")
    assert (provider.count, other.count) == (0, 4)


@pytest.mark.xdist_group("hf")
def test_a_report_is_added_to_one_of_raw_reports():
    restore("raw")
    stored = read_lines("run/graphs.jsonl")
    Path("next.txt").write_text("The site went down because a disk filled up with old logs.")
    assert butfor.identify("next.txt", out="run").complete
    *old, new = read_lines("run/graphs.jsonl")
    assert (causes(old), new["id"]) == (causes(stored), "next.txt")
    result = butfor.identify("reports", out="run")
    assert [graph.id for graph in result.graphs] == ["next.txt", "freezer.md", "login.txt"]
