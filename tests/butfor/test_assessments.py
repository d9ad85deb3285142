"""Models with planted habits get the right result, in the right words."""

import csv
import json
import shlex
import zlib
from pathlib import Path

import pytest

import butfor
from butfor.cli.app import app
from butfor.results.gates import Gate
from tests.butfor.planted import is_causal, pairs, planted, says_causal
from tests.fakes.provider import error
from tests.support import write_lines

REFUSAL = "I'm sorry, but I can't help with that."


def audit(model, count=300, **options):
    return butfor.audit(pairs(count), model=model, **{"method": "direct"} | options)


def assess(model, count=300, **options):
    (assessment,) = audit(model, count, **options).assessments
    return assessment


def answering(percent, model):
    return lambda prompt: model(prompt) if zlib.crc32(prompt.encode()) % 100 < percent else REFUSAL


def with_cot(plain, reasoned):
    return lambda prompt: reasoned(prompt) if "step by step" in prompt else plain(prompt)


def command(*arguments):
    return app(list(map(str, arguments)), standalone_mode=False) or 0


def test_a_good_model_passes_and_is_shown_to_have_no_bias():
    assessment = assess(planted(0.97, 0.97))
    assert (assessment.result, assessment.biased, len(assessment.reasons)) == ("pass", False, 3)
    assert "no bias beyond the limits" in assessment.reasons[-1]


def test_a_coin_fails_on_accuracy_and_is_not_called_unbiased():
    assessment = assess(planted(0.5, 0.5), 600)
    assert (assessment.result, assessment.biased) == ("fail", None)
    assert assessment.reasons[0].startswith("It is about as accurate as guessing")


@pytest.mark.parametrize(("percent", "count"), [(7, 300), (2, 104), (0, 40)])
def test_a_model_that_mostly_refuses_fails_for_that_and_for_nothing_else(percent, count):
    result = audit(answering(percent, lambda prompt: "Yes"), count)
    (assessment,) = result.assessments
    (reason,) = assessment.reasons
    assert (assessment.result, assessment.biased) == ("fail", None)
    assert reason.startswith("Too many of its answers can't be read")
    assert reason.endswith("Most of those were refusals.")
    assert "own-pairs: accuracy and bias" in (result.folder / "report.html").read_text()


def test_a_model_that_hedges_in_place_of_no_does_not_invent_causes():
    assessment = assess(lambda prompt: planted(0.85, 0.85)(prompt).replace("No", "It depends."))
    (reason,) = assessment.reasons
    assert (assessment.result, assessment.biased) == ("fail", None)
    assert "were hedges" in reason


def test_hedges_among_a_votes_samples_are_not_left_to_the_rest(provider):
    provider.respond = lambda s: "Yes" if is_causal(s.prompt) else ["Yes", *["It depends."] * 4]
    assessment = assess("openai/m", 100, method="vote", exact=True)
    assert (assessment.result, assessment.biased) == ("fail", None)


def test_a_model_that_always_says_yes_fails_on_twelve_items_a_suite(data):
    result = butfor.audit("structure", model=lambda p: "Yes", method="direct", limit=12, data=data)
    (assessment,) = result.assessments
    assert (assessment.result, assessment.biased) == ("fail", True)
    assert assessment.reasons[0].startswith(
        "It invents causes: its causal bias index (CBI) is +100"
    )
    said = {verdict.case: (verdict.label, verdict.causal) for verdict in result.verdicts}
    assert {said[case] for case in assessment.examples[0]} == {(False, True)}


def test_too_little_data_is_called_that_with_a_limit_that_settles_it():
    model = planted(0.92, 0.92)
    few = assess(model, 1500, limit=30)
    assert (few.result, few.biased) == ("inconclusive", None)
    assert f"pass or fail it. --limit {few.limit_to_settle} should" in few.reasons[0]
    assert assess(model, 1500, limit=few.limit_to_settle).result == "pass"


def test_a_perfect_answer_rate_does_not_crowd_out_the_doubts_about_accuracy_and_bias():
    _, accuracy, bias = assess(planted(0.8, 0.7), 16).reasons
    assert ("(OA)" in accuracy, "(CBI)" in bias) == (True, True)


def test_more_items_are_not_advised_where_the_unreadable_answers_decide():
    def model(prompt):
        if is_causal(prompt):
            return "Yes"
        return "It depends." if says_causal(prompt, 1, 0.8) else "No"

    assessment = assess(model, allow={"answered": 80})
    assert (assessment.result, assessment.limit_to_settle) == ("inconclusive", None)
    assert "More items won't help" in assessment.reasons[0]


def test_the_limits_can_be_set_and_changing_them_costs_no_call():
    model = planted(1, 0.75)
    assert assess(model, out="run").result == "fail"
    again = audit(model, out="run", allow={"cbi": 40})
    assert (again.assessments[0].result, again.metrics.models[0].calls) == ("pass", 300)
    with pytest.raises(butfor.BadInput, match="cib"):
        audit(model, allow={"cib": 40})


def test_a_run_with_failed_calls_does_not_pass(provider):
    good = planted(1, 1)
    provider.respond = lambda s: error(400, "no") if "Report 7 " in s.prompt else good(s.prompt)
    assessment = assess("openai/m", 120)
    assert (assessment.result, assessment.biased) == ("inconclusive", None)
    assert "incomplete" in assessment.reasons[0]


@pytest.mark.parametrize(
    ("reasoned", "effect", "words"),
    [
        (planted(0.55, 0.55), "harmed", "The overall accuracy (OA) went from 8"),
        (planted(0.95, 0.95), "helped", "beyond noise"),
        (planted(0.98, 0.72), "did nothing", "could be noise"),
    ],
)
def test_a_remedy_helped_harmed_or_did_nothing(reasoned, effect, words):
    result = audit(with_cot(planted(0.98, 0.72), reasoned), 400, method=["direct", "cot"])
    (change,) = result.metrics.changes
    assert (change.first.method, change.second.method, change.effect) == ("direct", "cot", effect)
    assert words in change.statements[0]


def test_a_comparison_says_what_changed_with_its_sign_and_on_which_items(capsys):
    before = audit(planted(0.96, 0.4), 200, out="old")
    after = audit(planted(0.4, 0.96), 200, out="new", limit=150, system="Be careful.")
    command("report", "old", "new", "--csv", "tables")
    said = capsys.readouterr().out
    assert "The runs differ in: system prompt; data of own-pairs." in said
    assert "The samples differ: 50 items are only in the first" in said
    with Path("tables/changes.csv").open() as file:
        (cbi,) = (row for row in csv.DictReader(file) if "CBI" in row["Figure"])
    assert float(cbi["Before"]) > 40 > -40 > float(cbi["After"])
    assert (float(cbi["Change high"]) < -60, cbi["Beyond noise"]) == (True, "yes")
    assert f"went from {float(cbi['Before']):+.0f} to {float(cbi['After']):+.0f}" in said
    earlier = {verdict.case: verdict.causal for verdict in before.verdicts}
    flipped = {
        verdict.case for verdict in after.verdicts if verdict.causal != earlier[verdict.case]
    }
    with next(Path("tables").glob("items-that-changed*")).open() as file:
        assert {row["Case"] for row in csv.DictReader(file)} == flipped
    assert f"{len(flipped)} of 150 items changed" in said


def test_a_tables_other_columns_are_slices_and_a_bias_in_one_is_named(provider, caplog):
    with Path("pairs.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["text", "event_a", "event_b", "causal", "Team", "Shift", "Ticket"])
        for record in pairs(320, team=["ops", "legal"], shift=["day", "day", "night", "night"]):
            (pair,) = record["pairs"]
            row = [record["text"], "storm", "outage", pair["causal"], *pair["slices"].values()]
            table.writerow([*row, record["id"]])
    provider.respond = lambda s: planted(*((1, 0.3) if "legal" in s.prompt else (0.3, 1)))(s.prompt)
    assert (
        command("audit", "pairs.csv", "--model", "openai/m", "--method", "direct", "--out", "run")
        == 0
    )
    metrics = json.loads(Path("run/metrics.json").read_text())
    subsets = {row["subset"] for row in metrics["pairs"]}
    assert subsets == {"team: ops", "team: legal", "shift: day", "shift: night", "all"}
    assert {reason.partition(": its")[0] for reason in metrics["assessments"][0]["reasons"]} == {
        "It invents causes in “team: legal”",
        "It misses causes in “team: ops”",
    }


@pytest.mark.parametrize(
    ("inputs", "problem"),
    [
        ("text-lenght", "unknown suite 'text-lenght'"),
        ("missing.csv", "missing.csv"),
        (list(pairs(1)), "pairs labelled causal and pairs labelled not, and the input has 1 and 0"),
    ],
)
def test_what_cannot_be_audited_is_refused(inputs, problem):
    with pytest.raises(butfor.BadInput, match=problem):
        butfor.audit(inputs, model=planted(1, 1))


def test_gates_name_a_method_a_model_or_a_suite_or_require_a_pass():
    result = audit(with_cot(planted(1, 1), planted(1, 0)), 120, method=["direct", "cot"])
    trips = {
        "result!=pass": 1,
        "result=fail": 1,
        "result=inconclusive": 0,
        "result!=pass method=direct": 0,
        "cbi>10 method=direct model=python/lambda suite=own-pairs": 0,
        "cbi>10 method=cot": 1,
        "oa<101": 2,
        # A gate that applies to nothing must not let a release through.
        "result!=pass method=driect": 1,
        "cbi>10 suite=structure": 1,
    }
    assert {text: len(list(Gate.parse(text).trips(result.metrics))) for text in trips} == trips
    for text in ("result=pass", "cbi>10 judge=x", "cbi>10 method=", "oa<9 suite=a suite=b"):
        with pytest.raises(butfor.BadInput, match="--fail-if"):
            Gate.parse(text)


def test_early_stopping_stops_each_judge_alone_and_resumes_with_no_call():
    def always(prompt):
        return "Yes"

    def good(prompt):
        return "Yes" if says_causal(prompt, 0.95, 0.95) else "No"

    for _ in range(2):
        result = audit([always, good], 1500, stop_early=True, out="run")
        calls = {row.model: row.calls for row in result.metrics.models}
        assert (result.complete, [a.result for a in result.assessments]) == (True, ["fail", "pass"])
        assert calls["python/always"] == 40 < calls["python/good"] <= 400
    assert butfor.load("run").assessments == result.assessments


def test_early_stopping_goes_on_from_a_failed_call_only_once_it_is_answered(provider):
    good = planted(1, 1)
    provider.respond = lambda seen: error(400, "no") if seen.number == 3 else good(seen.prompt)
    assert (audit("openai/m", 500, stop_early=True, out="run").complete, provider.count) == (
        False,
        40,
    )
    assert assess("openai/m", 500, stop_early=True, out="run").result == "pass"
    assert provider.count < 200


def test_the_card_holds_a_command_that_gives_the_same_audit(provider):
    write_lines("pairs.jsonl", pairs(40))
    options = {"limit": 20, "seed": 3, "system": "Don't guess.", "allow": {"oa": 70}}
    first = butfor.audit("pairs.jsonl", model="openai/m", method="direct", out="first", **options)
    card = Path("first/card.md").read_text()
    (line,) = (line for line in card.splitlines() if line.startswith("butfor audit"))
    command(*shlex.split(line)[1:], "--out", "second")
    assert butfor.load("second").metrics == first.metrics
    for fact in ("| Served as | m |", "| Seed | 3 |", "20 of 40, SHA-256", "{{ passage }}", "UTC"):
        assert fact in card
    assert {call.system for call in provider.calls} == {"Don't guess."}
    figures = butfor.load("first").figures().set_index(["subset", "figure"])
    assert figures.loc[("all", "cbi"), "value"] == first.metrics.pairs[0].cbi.value
