"""The files that `butfor report` writes."""

import csv
from pathlib import Path

import pytest

import butfor
from butfor.cli.app import app
from tests.support import documents, write_lines


@pytest.mark.parametrize(
    ("flag", "name"),
    [("--out", "store.sqlite"), ("--mermaid", "settings.json"), ("--out", "corrections.yaml")],
)
def test_no_export_replaces_what_a_run_cannot_write_again(flag, name):
    butfor.identify(documents(2), model=lambda prompt: "Yes", method="direct", out="run")
    Path("run/corrections.yaml").write_text("[]")
    before = Path("run", name).read_bytes()
    with pytest.raises(butfor.BadInput, match="is part of a run"):
        app(["report", "run", flag, f"run/{name}"], standalone_mode=False)
    assert Path("run", name).read_bytes() == before
    assert len(butfor.load("run").verdicts) == 2


@pytest.mark.xdist_group("check")
def test_a_checks_table_has_the_claims_and_can_leave_their_words_out():
    claim = "A worn bearing caused the conveyor to seize."
    source = "The line stopped. The root cause was a worn bearing, which seized the conveyor."
    pairs = write_lines("pairs.jsonl", [{"id": "line", "source": source, "summary": claim}])
    app(["check", pairs, "--out", "run"], standalone_mode=False)

    app(["report", "run", "--csv", "tables"], standalone_mode=False)
    [row] = csv.DictReader(Path("tables/claims.csv").read_text().splitlines())
    assert (row["id"], row["claim"], row["status"]) == ("line", claim, "supported")

    app(["report", "run", "--csv", "bare", "--no-text"], standalone_mode=False)
    bare = Path("bare/claims.csv").read_text()
    assert "supported" in bare
    assert "bearing" not in bare
    assert "line" not in bare
