"""The paper's method and figures, end to end, on answers simple enough to work out by eye."""

import pytest

import butfor
from tests.fakes.provider import Say
from tests.support import cli, document, labelled, read_lines, write_lines

# Each model's count of yes in five samples: to the factual question, then the counterfactual.
CASES = {
    "clear": (True, {"a": (5, 0), "b": (4, 1)}),
    "narrow": (True, {"a": (1, 3), "b": (3, 0)}),
    "found": (True, {"a": (2, 0), "b": (0, 0)}),
    "tie": (True, {"a": (5, 2), "b": (1, 4)}),
    "denied": (False, {"a": (0, 5), "b": (1, 5)}),
    "zeros": (False, {"a": (0, 0), "b": (0, 0)}),
    "invented": (False, {"a": (5, 4), "b": (5, 5)}),
    "imagined": (False, {"a": (3, 1), "b": (3, 1)}),
}


def scripted(seen):
    name = seen.prompt.split("Report ")[1].split(":")[0]
    yes = CASES[name][1][seen.model]["had not happened" in seen.question]
    return ["Yes"] * yes + ["No"] * (5 - yes)


@pytest.mark.parametrize("flags", [[], ["--exact"]])
def test_p1_p2_ties_oa_and_cbi(provider, flags):
    provider.respond = scripted
    path = write_lines("in.jsonl", [labelled(name, label) for name, (label, _) in CASES.items()])
    models = ["--model", "openai/a", "--model", "openai/b"]
    done = cli("identify", path, *models, "--method", "potential-outcomes", "--out", "run", *flags)
    found = [
        (v["p_factual"], v["p_counterfactual"], v["causal"])
        for v in read_lines("run/verdicts.jsonl")
    ]
    assert found == [
        (0.9, 0.1, True), (0.4, 0.3, True), (0.2, 0.0, True), (0.6, 0.6, False),
        (0.1, 1.0, False), (0.0, 0.0, False), (1.0, 0.9, True), (0.6, 0.2, True),
    ]  # fmt: skip
    assert done.returncode == 0
    assert ["all", "8", "62.5", "+25.0"] in [line.split()[4:8] for line in done.stdout.splitlines()]


def test_smaller_ensembles_and_samples_cost_no_call(provider):
    provider.respond = scripted
    inputs = [labelled(name, label) for name, (label, _) in CASES.items()]
    result = butfor.identify(inputs, model=["openai/a", "openai/b"], method="potential-outcomes")
    rows = {(row.models, row.samples): row for row in result.metrics.pairs}
    assert provider.count == 8 * 2 * 2
    assert (rows[("openai/b",), None].oa.value, rows[("openai/b",), None].cbi.value) == (62.5, -25)
    assert rows[("openai/a", "openai/b"), 1].oa.value == 87.5


def test_methods_share_the_answers_that_they_have_in_common(provider):
    methods = ["direct", "cot", "vote", "potential-outcomes", "two-way"]
    result = butfor.identify(document(), model=["openai/a", "openai/b"], method=methods)
    assert len(result.verdicts) == 2 + 2 + 3
    assert provider.count == 2 * (1 + 1 + 1 + 4)


def test_two_way_finds_a_cause_that_is_told_last(provider):
    provider.respond = lambda seen: "Yes" if 'Did "storm" cause' in seen.question else "No"
    record = document("d", "The outage followed the storm.", ["outage", "storm"], meta={"k": [1]})
    (verdict,) = butfor.identify(record, model="openai/m", method="two-way").verdicts
    assert (verdict.cause, verdict.effect, verdict.meta) == ("e2", "e1", {"k": [1]})


def test_an_unreadable_answer_is_not_a_no(provider):
    provider.respond = lambda seen: Say("I cannot tell" if "had not" in seen.question else "Yes")
    result = butfor.identify(labelled("d", False), model="openai/m", method="potential-outcomes")
    assert (result.verdicts[0].status, result.verdicts[0].causal) == ("undecided", None)
    assert (result.complete, result.metrics.models[0].unreadable) == (True, 50)


def test_an_audit_prints_each_subset_and_their_mean(provider, data):
    provider.respond = lambda seen: "Yes" if len(seen.prompt) > 2900 else "No"
    done = cli("audit", "text-length", "--data", data, "--model", "openai/m", "--limit", 60)
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["direct,", "openai/m", "0-300", "20", "50.0", "-100.0"] in [row[:6] for row in rows]
    assert ["600-1000", "20", "50.0", "+100.0"] in [row[:4] for row in rows]
    assert provider.count == 60 * 3


@pytest.mark.parametrize(("gate", "status"), [("cbi>10", 1), ("oa<40", 0), ("cbi>>1", 2)])
def test_a_gate_sets_the_exit_status(provider, gate, status):
    provider.respond = lambda seen: "No"
    path = write_lines("in.jsonl", [labelled("a", True), labelled("b", False)])
    done = cli("identify", path, "--model", "openai/m", "--method", "direct", "--fail-if", gate)
    assert done.returncode == status


def test_a_gate_does_not_pass_a_model_that_cannot_be_read(provider):
    provider.respond = lambda seen: "Hm"
    path = write_lines("in.jsonl", [labelled("a", True), labelled("b", False)])
    done = cli("identify", path, "--model", "openai/m", "--method", "direct", "--fail-if", "cbi>9")
    assert done.returncode == 1
