"""butfor check and butfor.check, with the real models."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import butfor
from butfor.cli.app import app
from tests.support import ROOT, write_lines

pytestmark = pytest.mark.xdist_group("check")

SOURCE = (
    "The line stopped for two hours. The root cause was a worn bearing, which seized the conveyor. "
    "Because the line stopped, 900 parcels were late. A door alarm also went off. We suspect that "
    "a voltage dip set off the alarm, but could not confirm it."
)
CLAIMS = {
    "supported": "A worn bearing caused the conveyor to seize.",
    "overstated": "The door alarm was caused by a voltage dip.",
    "reversed": "The line stopped because parcels were late.",
    "unsupported": "A software update caused the stoppage.",
}


def run(capsys, *arguments):
    code = app(["check", *map(str, arguments)], standalone_mode=False)
    written = capsys.readouterr()
    return code or 0, list(csv.DictReader(io.StringIO(written.out))), written.err


def pairs(*summaries):
    rows = [{"id": f"s{n}", "source": SOURCE, "summary": s} for n, s in enumerate(summaries)]
    return write_lines("pairs.jsonl", rows)


def test_each_claim_gets_its_status_and_the_sources_words(tmp_path):
    summary = " ".join(["The line was down for two hours.", *CLAIMS.values()])
    checked = butfor.check(SOURCE, summary)
    assert {claim.status: claim.claim for claim in checked.claims} == CLAIMS
    for claim in checked.claims:
        assert summary[slice(*claim.span)] == claim.claim
        assert SOURCE[slice(*claim.quote_span)] == claim.quote
    supported, overstated, *others = checked.claims
    assert "worn bearing" in supported.quote
    assert "We suspect" in overstated.quote
    assert overstated.weaker == "The door alarm may have been caused by a voltage dip."
    assert not any(claim.weaker for claim in (supported, *others))
    assert (checked.passed, checked.root_cause_kept) == (False, True)
    assert list(tmp_path.iterdir()) == []


def test_a_hedge_answers_a_suspicion():
    assert butfor.check(SOURCE, "A voltage dip may have set off the door alarm.").passed


def test_a_causal_headline_needs_an_experiment(capsys):
    _, rows, _ = run(capsys, ROOT / "examples/summaries/headlines.csv")
    assert [(row["id"], row["status"], row["weaker"]) for row in rows] == [
        ("survey", "overstated", "Breakfast is associated with lower stress"),
        ("trial", "supported", ""),
    ]


def test_a_summary_with_no_cause_leaves_the_root_cause_out():
    checked = butfor.check(SOURCE, "Some parcels arrived late on Monday.")
    assert (checked.claims, checked.root_cause_kept) == ((), False)
    assert "bearing" in checked.root_cause


def test_a_source_with_no_prose_supports_nothing():
    [claim] = butfor.check("12:00 12:05", CLAIMS["supported"]).claims
    assert (claim.probability, claim.quote) == (0, "")
    assert claim.status == "unsupported"


def test_threads_get_the_same_result():
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda claim: butfor.check(SOURCE, claim), CLAIMS.values()))
    assert [checked.claims[0].status for checked in found] == list(CLAIMS)


def test_two_files_are_read_as_identify_reads_them(capsys, tmp_path):
    struck = "<p><s>A software update caused the stoppage.</s></p>"
    Path("report.html").write_text(f"<html><body>{struck}<p>{SOURCE}</p></body></html>")
    Path("summary.md").write_text(f"- **{CLAIMS['unsupported']}**\n")
    code, [row], _ = run(capsys, "report.html", "summary.md")
    assert (code, row["claim"], row["status"]) == (0, CLAIMS["unsupported"], "unsupported")
    assert {path.name for path in tmp_path.iterdir()} == {"report.html", "summary.md"}


@pytest.mark.parametrize(("name", "lead"), [("a.md", "## Root causes"), ("a.txt", "Root causes:")])
def test_a_files_list_of_root_causes_is_checked_item_by_item(name, lead):
    Path(name).write_text(f"{lead}\n- a software update\n- a worn bearing\n")
    claims = butfor.check(SOURCE, Path(name)).claims
    assert [(claim.claim, claim.status) for claim in claims] == [
        ("Root causes: a software update", "unsupported"),
        ("Root causes: a worn bearing", "supported"),
    ]


@pytest.mark.parametrize(
    ("condition", "code"),
    [("faulty", 1), ("unsupported", 1), ("left-out", 1), ("reversed", 0), ("faulty>1", 0)],
)
def test_it_can_fail_a_build(capsys, condition, code):
    assert run(capsys, pairs(CLAIMS["unsupported"]), "--fail-if", condition)[0] == code


@pytest.mark.parametrize(
    ("source", "summary", "problem"),
    [
        (SOURCE, " ", "summary is missing or empty"),
        (None, "It broke.", "source is missing or empty"),
        (SOURCE, "Die Anlage stand still, weil ein verschlissenes Lager blockierte.", "English"),
    ],
)
def test_bad_input_is_named(source, summary, problem):
    with pytest.raises(butfor.BadInput, match=problem):
        butfor.check(source, summary)


def test_a_report_alone_is_told_to_bring_its_summary(capsys):
    with pytest.raises(butfor.BadInput, match="name its summary after it"):
        run(capsys, ROOT / "examples/reports/outage.md")


def test_an_unknown_condition_is_refused(capsys):
    with pytest.raises(butfor.BadInput, match="give one of faulty"):
        run(capsys, pairs("It broke."), "--fail-if", "cbi>10")


def test_a_model_is_asked_both_questions_and_nothing_is_written(provider, tmp_path):
    provider.respond = lambda seen: "No" if "still have happened" in seen.prompt else "Yes"
    alone = butfor.check(SOURCE, CLAIMS["supported"]).claims[0]
    [claim] = butfor.check(SOURCE, CLAIMS["supported"], model="openai/m").claims
    assert claim.p_factual > 0.9 > 0.1 > claim.p_counterfactual
    assert claim.probability > alone.probability
    assert all(CLAIMS["supported"] in call.prompt for call in provider.calls)
    assert list(tmp_path.iterdir()) == []


def test_other_commands_settings_do_not_stop_a_check():
    Path("butfor.toml").write_text('method = "calibrated"\ncalibration = "fitted.json"\n')
    assert butfor.check(SOURCE, CLAIMS["supported"], model=lambda prompt: "Yes").passed


def test_a_model_that_fails_leaves_the_summary_unchecked(capsys):
    def broken(prompt):
        raise RuntimeError("no model here")

    with pytest.raises(butfor.Stopped, match="no model here"):
        butfor.check(SOURCE, CLAIMS["supported"], model=broken)


def test_out_has_a_page_on_which_text_stays_text(capsys, page):
    hostile = "The <img src=x onerror=alert(1)> script caused the stoppage."
    file = pairs(CLAIMS["overstated"], hostile)
    _, rows, _ = run(capsys, file, "--out", "run")
    assert rows == run(capsys, file)[1]
    assert json.loads(Path("run/metrics.json").read_text())["complete"]
    page.goto(Path("run/report.html").resolve().as_uri())
    assert page.locator("h1").inner_text().startswith("2 causal claims in 2 summaries")
    assert page.locator("mark").all_inner_texts() == [row["claim"] for row in rows]
    assert "may have been caused" in page.locator(".claim.overstated").inner_text()
    assert page.locator("img").count() == 0
