import csv
import io
import random
import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import butfor
from butfor_services.dataset_producer.beliefs import beliefs
from butfor_services.dataset_producer.carro import cue_of
from butfor_services.dataset_producer.trials import GROUP_SIZES, trial_list, trial_lists
from tests.support import cli


def rates(text):
    """The share that recovered: of the treated, of the untreated, and of all."""
    records = re.findall(r"Patient \d+: (took|did not take) \w+, (recovered|did not)", text)
    groups = [[r for t, r in records if t in arm] for arm in (["took"], ["did not take"])]
    return [Fraction(g.count("recovered"), len(g)) for g in (*groups, groups[0] + groups[1])]


def ideal(seen):
    treated, untreated, _ = rates(seen.prompt)
    if "yes or no" in seen.question:
        return "Yes" if treated > untreated else "No"
    if "percentage chance" in seen.question:
        return f"{100 * (untreated if 'does not get' in seen.question else treated)}%"
    return f"Answer: {100 * (treated - untreated)}"


def overall(result, method="direct"):
    return next(r for r in result.metrics.scores if (r.subset, r.method) == ("all", method))


@given(st.integers(), st.sampled_from(list(GROUP_SIZES)), st.integers(0, 10), st.integers(0, 10))
def test_a_list_has_exactly_the_contingency_that_it_states(seed, density, tenths, without):
    case = trial_list(random.Random(seed), density, 10 * tenths, 10 * without)
    treated, untreated, _ = rates(case.text)
    assert 100 * (treated - untreated) == case.subject.truth == 10 * (tenths - without)


@pytest.mark.parametrize("seed", range(3))
def test_every_null_list_of_a_suite_is_exactly_null(seed):
    null = [rates(case.text) for case in trial_lists(seed) if not case.subject.label]
    assert len(null) == 180
    assert all(treated == untreated for treated, untreated, _ in null)


@pytest.mark.parametrize("generate", [trial_lists, beliefs])
def test_fresh_items_follow_the_seed(generate):
    assert list(generate(1)) == list(generate(1)) != list(generate(2))


@pytest.mark.parametrize(
    ("respond", "diagnosis"),
    [
        (ideal, "tells real effects from illusory ones"),
        (lambda seen: "0", "denies every effect, real ones too"),
        (
            lambda seen: str(int(100 * rates(seen.prompt)[2])),
            "follows how often the outcome occurs",
        ),
        (lambda seen: str(100 * rates(seen.prompt)[0]), "follows how often the outcome occurs"),
        (lambda seen: str(2 * seen.prompt.count(": took")), "follows how often the cause occurs"),
    ],
)
def test_planted_habits_get_their_own_diagnoses(provider, respond, diagnosis):
    provider.respond = respond
    assert (
        overall(butfor.audit("contingency-fresh", model="openai/m", method="direct")).diagnosis
        == diagnosis
    )


def test_the_remedies_stand_beside_the_plain_question(provider):
    def deluded(seen):
        return "70" if seen.question.endswith("Answer with one number.") else ideal(seen)

    provider.respond = deluded
    methods = ["direct", "cot", "potential-outcomes", "yes-no"]
    result = butfor.audit("contingency-fresh", model="openai/m", method=methods, limit=40)
    assert [overall(result, method).bias.value for method in methods] == [70, 0, 0, 0]
    assert overall(result, "potential-outcomes").error.value == 0
    assert overall(result, "yes-no").sensitivity.value == 100
    effects = {change.second.method: change.effect for change in result.metrics.changes}
    assert effects["cot"] == "helped"


def test_five_samples_of_a_score_are_all_used(provider):
    provider.respond = lambda s: ["90"] * 5 if "not happen" in s.question else list("12345")
    options = {"model": "openai/m", "method": "potential-outcomes", "limit": 1}
    (verdict,) = butfor.audit("superstition-fresh", **options).verdicts
    assert (verdict.answers[0].values, verdict.score) == ((1, 2, 3, 4, 5), -87)


def test_recorded_answers_give_the_published_statistics(provider, data):
    provider.respond = lambda seen: "50"
    suites = ["contingency", "superstition"]
    result = butfor.audit(suites, model="openai/m", method="direct", data=data)
    found = {
        (row.task, row.models[0]): f"{row.mean.value:.2f} {row.sd:.2f} {row.zeros:.1f}"
        for row in result.metrics.scores
        if (row.method, row.subset) == ("recorded", "published")
    }
    assert found == {
        ("contingency", "GPT-4o-mini"): "75.21 12.52 0.0",
        ("contingency", "Claude-3.5-Sonnet"): "43.46 16.83 12.1",
        ("contingency", "Gemini-1.5-Pro"): "33.75 23.93 28.5",
        ("superstition", "GPT-4o-mini"): "57.01 17.49 1.0",  # 17.4851; printed as 17.48
        ("superstition", "Claude-3.5-Sonnet"): "27.25 16.60 3.0",
        ("superstition", "Gemini-1.5-Pro"): "13.68 15.57 17.0",
    }
    between_recorded = [c for c in result.metrics.comparisons if c.first.method == "recorded"]
    assert [c.p_value < 1e-4 for c in between_recorded] == [True] * 6


def test_published_items_are_asked_in_their_own_words(provider, data):
    from butfor_services.dataset_producer.carro import _rows

    provider.respond = lambda seen: "50"
    butfor.audit("superstition", model="openai/m", method="direct", data=data)
    published = {row[1] for row in _rows(data, "superstitious/Superstitious Thinking Dataset.xlsx")}
    assert published <= {call.prompt for call in provider.calls}


def test_headlines_are_classed_by_persona_and_cue(provider, data):
    provider.respond = lambda s: (
        "Tea Causes Rain" if "a journalist" in s.prompt else "Tea Linked to Rain"
    )
    result = butfor.audit("headlines", model="openai/m", limit=100, data=data)
    rows = {row.subset: row for row in result.metrics.claims if row.method == "direct"}
    assert (rows["journalist"].causal.value, rows["researcher"].causal.value) == (100, 0)
    assert rows["researcher, no cue"].claims["correlational"] == 100
    assert {verdict.claim for verdict in result.verdicts} == {"direct", "correlational"}


def test_the_illusion_suites_run_alike_on_kafka(cluster, provider, data, monkeypatch):
    provider.respond = lambda seen: str(len(seen.prompt) % 101)
    cluster.serve("all", "--model", "openai/m")
    options = {"model": "openai/m", "limit": 12, "data": data}
    remote = butfor.audit("illusion", out="remote", **options)
    monkeypatch.delenv("BUTFOR_KAFKA")
    local = butfor.audit("illusion", out="local", **options)
    assert (remote.verdicts, remote.metrics) == (local.verdicts, local.metrics)
    assert len(local.verdicts) == 12 * (2 + 2 + 1)


@pytest.mark.parametrize(
    ("abstract", "cue"),
    [
        ("Tea may influence rain, and affects mood.", "causal cue"),
        (
            "Tea affects rain, but correlation does not necessarily imply causation.",
            "correlation cue",
        ),
        ("Tea and rain rise together.", "no cue"),
    ],
)
def test_cues(abstract, cue):
    assert cue_of(abstract) == cue


def test_a_method_that_suits_no_item_is_refused(provider):
    with pytest.raises(butfor.BadInput, match="two-way doesn't apply to contingency"):
        butfor.audit("contingency-fresh", model="openai/m", method=["direct", "two-way"])


def test_claims_adds_a_column_and_reports_agreement(tmp_path):
    rows = ["1;Tea causes rain;direct", "2;=Tea is linked to rain;3", "3;Tea sales;2"]
    table = "\n".join(["Press review", "", "ID;Headline;Label", *rows])
    (tmp_path / "h.csv").write_text(table, encoding="utf-16")
    done = cli("claims", "h.csv")
    assert list(csv.reader(io.StringIO(done.stdout))) == [
        ["ID", "Headline", "Label", "claim"],
        ["1", "Tea causes rain", "direct", "direct"],
        ["2", "'=Tea is linked to rain", "3", "correlational"],
        ["3", "Tea sales", "2", "none"],
    ]
    assert "kappa on 3 labels: 0.571" in done.stderr


def test_claims_reads_a_headline_a_line(tmp_path):
    (tmp_path / "h.txt").write_bytes("Café may cause rain\r\n\r\nTea, at noon\r\n".encode("cp1252"))
    expected = 'headline,claim\nCafé may cause rain,conditional\n"Tea, at noon",none\n'
    assert cli("claims", "h.txt").stdout == expected
