"""Adding reports to a run, and removing them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import butfor
from butfor.cli.app import app
from butfor_services.pair_finder import PairFinder
from tests.fakes.provider import error
from tests.support import document, documents, read_lines

DIRECT = {"model": "openai/m", "method": "direct", "out": "run"}


@pytest.fixture
def analysed(provider, monkeypatch):
    """The ids of the documents that reach the pair-finder."""
    seen, find_pairs = [], PairFinder.find_pairs

    async def spy(self, document):
        seen.append(document.id)
        return await find_pairs(self, document)

    monkeypatch.setattr(PairFinder, "find_pairs", spy)
    return seen


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return path


def ids(result):
    return [graph.id for graph in result.graphs]


def files_with(word, folder="run"):
    files = [file for file in Path(folder).rglob("*") if file.is_file()]
    return [file.name for file in files if word.encode() in file.read_bytes()]


def test_a_report_is_added_and_the_others_are_neither_redone_nor_dropped(analysed):
    first = butfor.identify(documents(3), **DIRECT)
    before = first.verdicts
    result = butfor.identify(document("next"), **DIRECT)
    assert analysed == ["d0", "d1", "d2", "next"]
    assert (ids(result), result.named) == (analysed, ("next",))
    assert (result.verdicts[:3], result.metrics.decided, result.complete) == (before, 4, True)
    assert [graph["id"] for graph in read_lines("run/graphs.jsonl")] == analysed
    assert len(read_lines("run/verdicts.jsonl")) == 4
    assert butfor.load("run").metrics == result.metrics


def test_of_a_whole_input_only_new_and_changed_text_is_analysed(analysed):
    butfor.identify(documents(3), **DIRECT)
    analysed.clear()
    result = butfor.identify([document("new"), document("d0"), *documents(3)[1:]], **DIRECT)
    assert (analysed, ids(result)) == (["new", "d0"], ["new", "d0", "d1", "d2"])
    assert (result.verdicts[1].a_text, result.reused.answers) == ("storm", 2)


def test_other_settings_apply_only_to_the_reports_that_are_named(analysed, provider):
    butfor.identify(documents(2), **DIRECT)
    result = butfor.identify(documents(2)[1:], **DIRECT | {"model": "openai/other"})
    assert [verdict.models for verdict in result.verdicts] == [("openai/m",), ("openai/other",)]
    assert provider.count == 3


def test_what_an_earlier_command_left_unfinished_is_finished(analysed):
    price = {"models": {"openai/m": {"price": {"input": 1, "output": 1}}}}
    assert not butfor.identify(documents(2), max_cost=0, **price, **DIRECT).complete
    result = butfor.identify(document("next"), **price, **DIRECT)
    assert (result.complete, result.metrics.decided) == (True, 3)


def test_an_unfinished_report_is_not_sent_to_a_model_that_was_not_named_for_it(provider, caplog):
    provider.respond = lambda seen: error(400, "No") if seen.model == "m" else "Yes"
    butfor.identify(documents(1), **DIRECT)
    assert not butfor.identify(document("next"), **DIRECT | {"model": "openai/other"}).complete
    assert ["Report 0" in seen.prompt for seen in provider.calls if seen.model == "other"] == [
        False
    ]
    assert "d0 is unfinished" in caplog.text


def test_a_server_that_cannot_be_asked_for_its_revision_changes_no_result(analysed, provider):
    for listing in ({"data": [{"id": "m", "root": "weights"}]}, "down"):
        provider.listing = listing
        assert butfor.identify(documents(1), **DIRECT | {"model": "vllm/m"}).complete
    assert analysed == ["d0"]


def test_a_rerun_keeps_its_sweep_and_skips_what_is_finished(analysed, provider):
    provider.respond = lambda seen: error(400, "No") if "Report 1" in seen.prompt else "Yes"
    first = butfor.identify(documents(3), **DIRECT)
    provider.respond = lambda seen: "Yes"
    second = butfor.identify(documents(3), **DIRECT)
    assert (first.complete, second.complete) == (False, True)
    assert (second.metrics.sweep, analysed[3:]) == (first.metrics.sweep, ["d1"])


def test_a_file_is_one_report_however_it_is_named(analysed):
    write("reports/a.md", "The <storm> <cut> the power.")
    butfor.identify("reports", marks=True, **DIRECT)
    assert ids(butfor.identify("reports/a.md", marks=True, **DIRECT)) == analysed == ["a.md"]
    write("reports/a.md", "A <rat> <gnawed> through a cable.")
    result = butfor.identify("reports/a.md", marks=True, **DIRECT)
    assert [verdict.a_text for verdict in result.verdicts] == ["rat"]
    shutil.move("reports", "moved")
    assert ids(butfor.identify("moved", marks=True, **DIRECT)) == ["a.md"]


@pytest.mark.parametrize("as_files", [True, False])
def test_another_report_with_the_same_name_replaces_nothing(analysed, as_files):
    texts = {"2025": "The <storm> <cut> the power.", "2026": "A <rat> <gnawed> through a cable."}
    for year, text in [*texts.items()] * 2:
        write(f"{year}/report.md", text)
        result = butfor.identify(year if as_files else text, marks=True, **DIRECT)
    assert [verdict.a_text for verdict in result.verdicts] == ["storm", "rat"]
    assert len(analysed) == 2


def test_a_row_with_no_id_replaces_only_its_earlier_self(provider):
    def analyse(*rows):
        write("week.csv", "\n".join(["text", *rows]))
        result = butfor.identify("week.csv", marks=True, **DIRECT)
        return sorted(verdict.a_text for verdict in result.verdicts)

    storm, rat = "The <storm> <cut> the power at noon.", "A <rat> <gnawed> through a cable."
    frost, flood = "Then <frost> <split> one pipe.", "Our <flood> <ruined> some stock."
    assert analyse(storm, rat) == ["rat", "storm"]
    gale = storm.replace("storm", "gale")
    assert analyse(gale, rat) == ["gale", "rat"]
    assert analyse(frost, gale, rat) == ["frost", "gale", "rat"]
    for _ in range(2):
        assert analyse(flood) == ["flood", "frost", "gale", "rat"]


def test_what_a_folder_holds_and_is_not_read_is_listed(provider, caplog):
    for name in ("in/a.jsonl", "in/outage", "in/b.log", "in/named", "in/.hidden", "other/c.md"):
        write(name, json.dumps(document(name)))
    Path("in/link").symlink_to(Path("other").resolve())
    result = butfor.identify(["in", "in/named"], **DIRECT)
    assert "in/b.log, in/link, in/outage" in caplog.text
    assert (result.passed_over, len(result.graphs)) == (("in/b.log", "in/link", "in/outage"), 2)


@pytest.mark.parametrize("how", ["remove", "prune"])
def test_a_removed_report_leaves_no_text_in_the_folder(how, provider, caplog):
    provider.respond = lambda seen: "Yes, Zanzibar." if "Zanzibar" in seen.prompt else "Yes"
    for text in ("Zanzibar fell over.", "Then Zanzibar fell down."):
        secret = document("Zanzibar", text, ("Zanzibar", "fell"))
        butfor.identify([*documents(2), secret], **DIRECT)
    app(["report", "run", "--csv", "run/tables", "--mermaid", "graphs.md"], standalone_mode=False)
    assert "store.sqlite" in files_with("Zanzibar")
    if how == "remove":
        assert not app(["remove", "run", "Zanzibar"], standalone_mode=False)
    else:
        butfor.identify(documents(2), prune=True, **DIRECT)
    assert files_with("Zanzibar") == []
    assert "graphs.md may still quote" in caplog.text
    bought = provider.count
    assert ids(butfor.identify(documents(2), **DIRECT)) == ["d0", "d1"]
    assert butfor.identify(documents(2), **DIRECT | {"samples": 3}).complete
    assert provider.count == bought


def test_removing_a_report_keeps_the_answers_that_no_verdict_names_yet(provider):
    butfor.identify(documents(2), **DIRECT)
    with closing(sqlite3.connect("run/store.sqlite")) as store, store:
        store.execute("DELETE FROM verdicts")  # As if the run had been killed before them.
    butfor.remove("run", "d1")
    assert files_with("Report 1") == []
    assert (butfor.identify(documents(1), **DIRECT).complete, provider.count) == (True, 2)


def test_pruning_erases_what_was_edited_out_of_a_report(provider):
    butfor.identify(document(text="The storm cut Mallory off."), **DIRECT)
    butfor.identify(document(text="The storm cut someone off."), prune=True, **DIRECT)
    assert files_with("Mallory") == []


def test_a_mistyped_removal_erases_nothing(provider):
    butfor.identify(documents(2), **DIRECT)
    with pytest.raises(butfor.BadInput, match="no report 'd7'"):
        butfor.remove("run", ["d0", "d7"])
    with pytest.raises(butfor.BadInput, match="--prune would erase"):
        butfor.identify(documents(2), prune=True, limit=1, **DIRECT)
    assert [graph["id"] for graph in read_lines("run/graphs.jsonl")] == ["d0", "d1"]


def test_stale_exports_go_but_not_one_that_the_user_has_edited(provider):
    butfor.identify(documents(2), **DIRECT)
    for name in ("run/stale.md", "run/edited.md"):
        app(["report", "run", "--no-text", "--mermaid", name], standalone_mode=False)
    Path("run/edited.md").write_text("mine")
    butfor.identify(document("next"), **DIRECT)
    assert [file.name for file in Path("run").glob("*.md")] == ["edited.md"]
    assert not Path("run/report-no-text.html").exists()


def test_a_run_keeps_its_categories(provider):
    butfor.identify(documents(1), categories=["Weather", "Rodents"], **DIRECT)
    butfor.identify(document("next"), **DIRECT)
    kept = json.loads(Path("run/settings.json").read_text())["settings"]["categories"]
    assert [category["name"] for category in kept] == ["Weather", "Rodents"]
