"""What each released format stored must open whole. The files beside this one are never edited."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import butfor
from butfor.run.calibrations import read_calibration
from butfor_shared.runtime.kafka.catalogue import read
from tests.support import cli, labelled

pytestmark = pytest.mark.parametrize(
    "stored", sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda p: p.name
)
INPUTS = [labelled("a", True), labelled("b", False)]


def test_a_run_folder_reports_and_its_answers_are_reused(stored, provider):
    Path("run").mkdir()
    shutil.copy(stored / "settings.json", "run")
    with closing(sqlite3.connect("run/store.sqlite")) as store:
        store.executescript((stored / "store.sql").read_text())
    assert cli("report", "run").returncode == 0
    assert "2 verdicts decided" in Path("run/report.html").read_text()
    result = butfor.identify(INPUTS, model="openai/m", method="potential-outcomes", out="run")
    assert (result.metrics.decided, provider.count) == (2, 0)


def test_messages_are_read(stored):
    lines = [line.split(" ", 1) for line in (stored / "messages.txt").read_text().splitlines()]
    assert [read(topic, value.encode()).topic for topic, value in lines] == [t for t, _ in lines]


def test_a_calibration_is_read(stored):
    assert len(read_calibration(stored / "calibration.json").held_out) == 5
