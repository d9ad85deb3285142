"""A new release pays again for nothing unasked, and loses no result that cost money or work."""

import json
import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

import butfor
from butfor.run import built_in
from butfor_services import pair_finder
from butfor_services.model_gateway.providers import connect_all
from butfor_services.pair_finder import scoring
from butfor_services.pair_finder.pairs import given_pairs
from butfor_services.prompt_renderer import summaries
from butfor_shared.ids import digest
from butfor_shared.messages import Scores
from butfor_shared.settings import Settings
from tests.fakes.provider import error
from tests.formats.folders import causes, restore
from tests.support import labelled, read_lines

OF_0_2 = {"model": "openai/m", "method": "potential-outcomes", "budget": 10}
OF_0_3 = {"model": "openai/m", "samples": 1}
needs_weights = pytest.mark.xdist_group("hf")


def asked_about(provider):
    return {"freezer" if "cleaner" in seen.prompt else "login" for seen in provider.calls}


def graph_of(name, folder="run"):
    return next(graph for graph in read_lines(f"{folder}/graphs.jsonl") if graph["id"] == name)


def run_sql(statement, *values, folder="run"):
    with closing(sqlite3.connect(f"{folder}/store.sqlite")) as store, store:
        store.execute(statement, values)


def move_server(folder):
    """The stored folder was filled from another port than this test's."""
    (caller,) = connect_all(["openai/m"], Settings())
    run_sql("UPDATE origins SET server = ?", caller.origin.server, folder=folder)
    run_sql("UPDATE entries SET models = ?", digest(caller.identity), folder=folder)


def reword_login():
    Path("reports/login.txt").write_text("Staff could not log in, since a certificate expired.")


@needs_weights
def test_a_killed_run_keeps_the_reports_that_it_had_paid_for(provider):
    restore("raw-paid")
    links = [link["cause"] for link in graph_of("freezer.md")["links"]]
    Path("run/graphs.jsonl").unlink()
    run_sql("DELETE FROM verdicts WHERE part = 1 AND place = 1")
    assert [graph.status for graph in butfor.load("run").graphs] == ["decided", "failed"]
    assert butfor.identify("reports", out="run", **OF_0_2).complete
    assert asked_about(provider) == {"login"}
    assert [link["cause"] for link in graph_of("freezer.md")["links"]] == links


@needs_weights
def test_a_file_that_is_now_read_otherwise_is_asked_about_only_on_request(provider, caplog):
    restore("raw-paid")
    reword_login()
    # To date the run after the file, whose own ctime can't be set back.
    os.utime("run/settings.json", (time.time() + 60,) * 2)
    for _ in range(2):
        caplog.clear()
        assert butfor.identify("reports", out="run", **OF_0_2).complete
        assert (provider.count, "login.txt keeps its paid result" in caplog.text) == (0, True)
    butfor.identify("reports/login.txt", out="run", redo=True, **OF_0_2)
    assert asked_about(provider) == {"login"}


@needs_weights
def test_a_file_that_was_edited_since_is_asked_about_again(provider):
    restore("raw-paid")
    reword_login()
    butfor.identify("reports", out="run", **OF_0_2)
    assert asked_about(provider) == {"login"}


def test_new_meta_reaches_a_paid_result_with_no_call(provider):
    restore("pairs")
    pairs = [labelled("a", True, meta={"team": "web"}), labelled("b", False)]
    result = butfor.identify(pairs, model="openai/m", method="potential-outcomes", out="run")
    assert [each.meta for each in (*result.graphs, *result.verdicts)] == [{"team": "web"}, None] * 2
    assert provider.count == 0


@pytest.mark.parametrize("name", ["0.3.0-raw", "0.3.0-raw-paid"])
def test_a_folder_of_0_3_opens_whole(name):
    restore(name)
    stored = read_lines("run/graphs.jsonl")
    assert causes(graph.model_dump() for graph in butfor.load("run").graphs) == causes(stored)


@needs_weights
@pytest.mark.parametrize("out", ["run", None])
def test_of_0_3s_paid_reports_only_the_unfinished_is_asked_about(provider, out):
    folder = Path(out or "runs/identify-0123abcd")
    restore("0.3.0-raw-paid", to=folder)
    move_server(folder)
    stored = graph_of("freezer.md", folder)
    result = butfor.identify("reports", out=out, **OF_0_3)
    assert (result.complete, result.folder) == (True, folder.resolve())
    assert asked_about(provider) == {"login"}
    assert graph_of("freezer.md", folder)["events"] == stored["events"]


@needs_weights
def test_what_0_3_left_unfinished_is_finished_when_a_report_is_added(provider):
    restore("0.3.0-raw-paid")
    move_server("run")
    result = butfor.identify("The site went down because a disk filled up.", out="run", **OF_0_3)
    assert (result.complete, len(result.graphs)) == (True, 3)
    assert "freezer" not in asked_about(provider)


@needs_weights
@pytest.mark.parametrize("out", ["run", None])
def test_a_corrected_report_stays_as_it_was_reviewed_and_the_others_are_read_afresh(
    out, monkeypatch
):
    monkeypatch.setattr(built_in, "weights_digest", lambda: "refitted")
    folder = Path(out or "runs/identify-0123abcd")
    restore("0.3.0-raw", to=folder)
    old_sweep = graph_of("login.txt", folder)["sweep"]
    (folder / "corrections.yaml").write_text("- report: login.txt\n  root_cause: nobody owned it")
    for redo in (False, True):
        result = butfor.identify("reports", out=out, redo=redo)
        freezer, login = result.graphs
        assert (result.folder, freezer.sweep == old_sweep) == (folder.resolve(), False)
        assert (login.sweep == old_sweep) is not redo
        assert [login.labels[cause] for cause in login.root_causes] == ["nobody owned it"]


class Encoder:
    """Stands in for a release's weights. The model gets the pairs that it is in doubt about."""

    def __init__(self, monkeypatch):
        self.release, self.in_doubt = "old", {"a", "b"}
        monkeypatch.setattr(scoring, "_score_given", self._score)
        monkeypatch.setattr(built_in, "weights_digest", lambda: self.release)
        for module in (built_in, pair_finder):
            monkeypatch.setattr(module, "load_models", lambda **kinds: None)

    def _score(self, document, *_):
        forward = 0.5 if document.id in self.in_doubt else 0.99
        scores = Scores(forward=forward, backward=0, threshold=0.5)
        return [pair._replace(scores=scores) for pair in given_pairs(document)]


@pytest.fixture
def encoder(monkeypatch):
    return Encoder(monkeypatch)


def audit(**options):
    pairs = [labelled("a", True), labelled("b", False), labelled("c", True), labelled("d", False)]
    return butfor.audit(pairs, model="openai/m", method="calibrated", **options)


def test_a_finished_audit_stands_if_new_weights_would_ask_about_other_pairs(provider, encoder):
    before = audit(out="run").verdicts
    encoder.release, encoder.in_doubt = "new", {"a", "c"}
    for _ in range(2):
        kept = audit(out="run", fail_if="oa<101")
        assert (kept.verdicts, kept.reused.answers, provider.count) == (before, 8, 8)
        assert (kept.complete, kept.passed) == (True, False)
    redone = audit(out="run", redo=True)
    assert (redone.reused.answers, provider.count) == (4, 12)


def test_new_weights_that_need_no_new_answer_score_the_audit_again(provider, encoder):
    before = audit(out="run").metrics.sweep
    encoder.release, encoder.in_doubt = "new", {"a"}
    assert (audit(out="run").metrics.sweep != before, provider.count) == (True, 8)


@pytest.mark.parametrize("change", ["address", "options"])
def test_an_old_audit_never_stands_for_another_model(provider, encoder, monkeypatch, change):
    audit(out="run")
    encoder.release, encoder.in_doubt = "new", {"c"}
    if change == "address":
        monkeypatch.setenv("OPENAI_BASE_URL", f"{provider.url}/other/v1")
    options = {"top_p": 0.5} if change == "options" else {}
    result = audit(out="run", models={"openai/m": {"options": options}})
    assert (result.reused.answers, provider.count) == (0, 12)


@pytest.mark.parametrize("out", ["run", None])
def test_an_unfinished_audit_asks_before_it_pays_for_settled_items(provider, encoder, out):
    provider.respond = lambda seen: error(400, "No") if "Report b" in seen.prompt else "Yes"
    folder = audit(out=out).folder
    provider.respond, bought = lambda seen: "Yes", provider.count
    encoder.release, encoder.in_doubt = "new", {"a", "b", "c"}
    with pytest.raises(butfor.BadInput, match="--redo"):
        audit(out=out)
    assert (provider.count, (folder / "report.html").exists()) == (bought, True)
    result = audit(out=out, redo=True)
    assert (result.complete, result.folder, result.reused.answers) == (True, folder, 4)


def test_an_unfinished_audit_of_headlines_from_before_the_controls_is_found(provider, data):
    def headlines(**options):
        return butfor.audit("headlines", model="openai/m", limit=4, data=data, **options)

    folder = Path("runs/audit-0123abcd")
    restore("audit", to=folder)
    provider.respond = lambda seen: "Tea cures colds" if seen.number else error(400, "No")
    assert not headlines(out=folder).complete
    manifest = json.loads((folder / "settings.json").read_text())
    as_0_2_wrote = {name: manifest[name] for name in ("format", "command", "sweep", "settings")}
    (folder / "settings.json").write_text(json.dumps(as_0_2_wrote))
    result = headlines()
    assert (result.complete, result.folder, provider.count) == (True, folder.resolve(), 5)


class Wording:
    """Stands in for a release, which words the questions about a summary in its own way."""

    def __init__(self, monkeypatch):
        self.release, fill = "old", summaries.fill

        def reworded(*arguments, **values):
            wording = fill(*arguments, **values)
            return wording.model_copy(update={"question": f"{wording.question} ({self.release})"})

        monkeypatch.setattr(summaries, "fill", reworded)
        monkeypatch.setattr(built_in, "folder_digest", lambda folder: self.release)


def check(source="A worn bearing seized the conveyor.", **options):
    summary = "The conveyor seized because of a worn bearing."
    return butfor.check(source, summary, model="openai/m", out="run", **options)


@pytest.mark.xdist_group("check")
def test_a_check_that_another_release_paid_for_stands_until_it_is_redone(provider, monkeypatch):
    wording = Wording(monkeypatch)
    before, bought = check(), provider.count
    wording.release = "new"
    assert (check(), provider.count) == (before, bought)
    check(redo=True)
    assert provider.count == 2 * bought > 0


@pytest.mark.xdist_group("check")
def test_an_old_check_never_stands_for_an_edited_source(provider, monkeypatch):
    wording = Wording(monkeypatch)
    assert check().passed
    wording.release = "new"
    assert "power cut" in check("A power cut stopped the conveyor.").claims[0].quote
