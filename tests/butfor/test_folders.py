"""Whose a folder is, which one is resumed, and what happens when it can't be written."""

import asyncio
import json
import re
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

import butfor
from butfor.cli.app import app
from butfor_shared.database import Database
from tests.fakes.provider import error
from tests.support import (
    BUTFOR,
    document,
    documents,
    labelled,
    read_lines,
    start,
    wait_until,
    write_lines,
)

DIRECT = {"model": "openai/m", "method": "direct"}
FLAGS = ["--model", "openai/m", "--method", "direct", "--out", "run"]


async def slow(seen):
    await asyncio.sleep(0.02)
    return "Yes"


def snapshot(folder):
    files = [Path(folder), *sorted(Path(folder).iterdir())]
    return [(file, file.stat().st_mode, file.is_file() and file.read_bytes()) for file in files]


@pytest.mark.parametrize(
    "names",
    [[".lock"], ["store.sqlite"], ["store.sqlite", "settings.json"], ["settings.json"]],
    ids="+".join,
)
def test_another_programs_folder_is_refused_and_untouched(provider, names):
    Path("theirs").mkdir(mode=0o755)
    for name in names:
        if name.endswith(".sqlite"):
            with closing(sqlite3.connect(f"theirs/{name}")) as database:
                database.execute("CREATE TABLE customers (name TEXT)")
        else:
            Path("theirs", name).write_text('{"theme": "dark"}')
    before = snapshot("theirs")
    with pytest.raises(butfor.BadInput, match="holds other files"):
        butfor.identify(document(), out="theirs", **DIRECT)
    with pytest.raises(butfor.BadInput, match="holds other files"):
        app(["identify", write_lines("in.jsonl", [document()]), "--dry-run", *FLAGS[:-1], "theirs"])
    with pytest.raises(butfor.BadInput, match="not a run folder"):
        butfor.load("theirs")
    assert (snapshot("theirs"), provider.count) == (before, 0)


def test_a_copy_of_our_settings_does_not_make_a_folder_ours(provider):
    butfor.identify(document(), out="run", **DIRECT)
    Path("theirs").mkdir()
    shutil.copy("run/settings.json", "theirs")
    Path("theirs/report.html").write_text("mine")
    with pytest.raises(butfor.BadInput, match="holds other files"):
        butfor.identify(document(), out="theirs", **DIRECT)


def test_an_audit_drops_neither_reports_nor_an_earlier_audit(provider, data):
    few = {"limit": 4, "data": data, **DIRECT}
    butfor.identify(document(), out="reports", **DIRECT)
    with pytest.raises(butfor.BadInput, match="holds a run of `identify`"):
        butfor.audit("contingency-fresh", out="reports", **few)
    first = butfor.audit("contingency-fresh", out="run", **few)
    butfor.audit("superstition-fresh", out="run", **few)
    (earlier,) = Path("run/earlier").iterdir()
    assert json.loads((earlier / "metrics.json").read_text())["sweep"] == first.metrics.sweep
    assert len(read_lines(earlier / "verdicts.jsonl")) == len(first.verdicts) == 4


def test_with_no_folder_named_only_an_unfinished_run_is_resumed(provider):
    provider.respond = lambda seen: error(400, "No") if "Report 1" in seen.prompt else "Yes"
    started = datetime.now(UTC).replace(microsecond=0)
    unfinished = butfor.identify(documents(3), **DIRECT)
    provider.respond, asked = lambda seen: "Yes", provider.count
    resumed = butfor.identify(documents(3), **DIRECT)
    assert (resumed.folder, provider.count - asked) == (unfinished.folder, 1)
    assert (resumed.reused.answers, resumed.reused.since >= started) == (2, True)
    provider.respond = lambda seen: "No"
    again = butfor.identify(documents(3), **DIRECT)
    assert (again.reused.answers, {verdict.causal for verdict in again.verdicts}) == (0, {False})
    assert {verdict.causal for verdict in butfor.load(resumed.folder).verdicts} == {True}


def test_the_command_always_says_how_many_answers_it_reused(provider, capsys):
    command = ["identify", write_lines("in.jsonl", documents(2)), *FLAGS]
    app(command, standalone_mode=False)
    assert "Answers reused from earlier runs: none" in capsys.readouterr().out
    app(command, standalone_mode=False)
    assert "Answers reused from earlier runs: 2, the oldest from 20" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("gate", "trips"), [("cbi>1", True), (["cbi>1", "oa<1"], True), ("oa<1", False)]
)
def test_the_result_says_whether_a_gate_tripped(provider, gate, trips):
    provider.respond = lambda seen: "Yes"
    pairs = [labelled(f"d{number}", number % 2 == 0) for number in range(8)]
    result = butfor.identify(pairs, fail_if=gate, **DIRECT)
    assert (result.complete, result.passed) == (True, not trips)
    assert [line.partition(":")[0] for line in result.tripped] == (["cbi>1"] if trips else [])


def test_spending_stops_when_the_disk_fills(provider):
    resource = pytest.importorskip("resource")
    provider.respond = slow
    command = ["identify", write_lines("in.jsonl", documents(3000)), *FLAGS, "--concurrency", "2"]
    with subprocess.Popen([*BUTFOR, *command], stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: provider.count > 5)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, 1))
        before = provider.count
        _, complaint = process.communicate()
    assert (process.returncode, "Traceback" in complaint) == (3, False)
    assert re.search(r"can't be written \((File too large|disk I/O error)\)", complaint)
    assert provider.count - before <= 2 + 2 / 0.02, "two in flight, and a second's worth"


def test_spending_stops_when_the_folder_is_deleted(provider):
    def delete_it(seen):
        shutil.rmtree("run", ignore_errors=True)
        return slow(seen)

    provider.respond = delete_it
    with pytest.raises(butfor.Stopped, match="has been deleted"):
        butfor.identify(documents(500), concurrency=1, out="run", **DIRECT)
    assert provider.count <= 1 + 1 / 0.02


def test_a_failed_commit_stops_the_run_though_no_answer_follows(provider, monkeypatch):
    async def answer_once(seen):
        await asyncio.sleep(600 if provider.count > 1 else 0)
        return "Yes"

    def commit(database, commit=Database.commit):
        if provider.count > 1:
            raise sqlite3.OperationalError("database or disk is full")
        commit(database)

    provider.respond = answer_once
    monkeypatch.setattr(Database, "commit", commit)
    with pytest.raises(butfor.Stopped, match="disk is full"):
        butfor.identify(documents(3), concurrency=1, **DIRECT)


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGHUP], ids=lambda sent: sent.name)
def test_a_signal_to_stop_writes_the_results_so_far(provider, sent):
    provider.respond = slow
    command = ["identify", write_lines("in.jsonl", documents(1000)), *FLAGS, "--concurrency", "1"]
    with start(*command) as process:
        wait_until(lambda: provider.count > 20)
        process.send_signal(sent)
    assert process.returncode == 3
    assert len(read_lines("run/verdicts.jsonl")) >= 5
    assert json.loads(Path("run/metrics.json").read_text())["complete"] is False
