import asyncio
import json
import random
import signal
import sqlite3
import stat
import subprocess
import time
from contextlib import closing

import pytest

import butfor
from tests.fakes.provider import by_prompt
from tests.support import (
    cli,
    document,
    documents,
    read_lines,
    start,
    wait_until,
    write_lines,
)

OPTIONS = ["--model", "openai/gpt-4o-mini", "--method", "direct", "--out", "run"]


async def slow(seen):
    await asyncio.sleep(0.05)
    return by_prompt(seen)


def test_kill_9_at_random_moments_loses_nothing_and_repeats_little(provider, tmp_path):
    provider.respond, chance = slow, random.Random(0)
    command = ["identify", write_lines("in.jsonl", documents(300)), *OPTIONS, "--concurrency", "2"]
    allowed = 0
    for calls in (0, 1, *(chance.randrange(20, 90) for _ in range(3))):
        target = provider.count + calls
        with start(*command) as process:
            wait_until(
                lambda target=target: provider.count >= target and (tmp_path / "run").exists()
            )
            time.sleep(chance.random() / 20)
            process.kill()
        allowed += 2 + sum(call.at > time.monotonic() - 1 for call in provider.calls)
    assert cli(*command).returncode == 0
    verdicts, bought = read_lines("run/verdicts.jsonl"), provider.count
    assert [verdict["document"] for verdict in verdicts] == [f"d{n}" for n in range(300)]
    assert bought <= 300 + allowed
    assert json.loads((tmp_path / "run/metrics.json").read_text())["models"][0]["calls"] == 300
    assert cli(*command).returncode == 0
    assert (provider.count, read_lines("run/verdicts.jsonl")) == (bought, verdicts)


def test_an_interrupt_writes_what_there_is_and_keeps_other_runs_out_till_then(provider):
    provider.respond = slow
    command = ["identify", write_lines("in.jsonl", documents(2000)), *OPTIONS, "--concurrency", "1"]
    with start(*command) as process:
        wait_until(lambda: provider.count > 5)
        second = cli(*command)
        process.send_signal(signal.SIGINT)
    assert (second.returncode, "another run" in second.stderr) == (2, True)
    assert process.returncode == 3
    assert len(read_lines("run/verdicts.jsonl")) >= 5


def test_a_changed_command_buys_only_what_is_new(provider):
    butfor.identify(documents(3), model="openai/m", method="potential-outcomes", out="run")
    result = butfor.identify(documents(4), model="openai/m", method="two-way", out="run")
    assert provider.count == 4 * 4
    assert [v["method"] for v in read_lines(result.folder / "verdicts.jsonl")] == ["two-way"] * 4


def test_a_run_folder_is_private_and_ignored_by_git(provider, tmp_path):
    folder = butfor.identify(document(), model="openai/m", method="direct").folder
    subprocess.run(["git", "init", "-q"], check=True)
    assert subprocess.check_output(["git", "status", "--porcelain"]) == b""
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_a_folder_of_other_files_is_left_alone(provider, tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    with pytest.raises(butfor.BadInput, match="holds other files"):
        butfor.identify(document(), model="openai/m", method="direct", out=".")
    assert (tmp_path / ".gitignore").read_text() == "mine"


def test_a_store_from_a_newer_butfor_is_refused(provider):
    butfor.identify(document(), model="openai/m", method="direct", out="run")
    with closing(sqlite3.connect("run/store.sqlite")) as store:
        store.execute("PRAGMA user_version=99")
    with pytest.raises(butfor.BadInput, match="newer butfor"):
        butfor.identify(document(), model="openai/m", method="direct", out="run")


async def test_the_blocking_api_works_inside_a_running_loop(provider):
    assert butfor.identify(document(), model="openai/m", method="direct").complete
