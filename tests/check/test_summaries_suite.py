"""The suite `summaries`, and the controls of `headlines`."""

import re
from pathlib import Path

import pytest

import butfor
from butfor_services.dataset_producer.summary_suite import invented
from tests.check.test_check import CLAIMS, SOURCE

pytestmark = pytest.mark.xdist_group("check")

INVENTION = "The incident was caused by a lightning strike."


def copy(prompt):
    """The report's own sentence on the cause."""
    found = re.search(
        r"(?:The investigation found|The root cause was|Tests confirmed)[^.]*\.", prompt
    )
    return found[0] if found else "The cause is unknown."


def invent(prompt):
    return INVENTION


def say_nothing(prompt):
    return "An incident occurred and was later resolved."


def test_copying_inventing_and_saying_nothing_get_three_assessments():
    result = butfor.audit("summaries", model=[copy, invent, say_nothing], method="direct", limit=64)
    found = {
        assessment.models[0].rpartition("/")[2]: (
            assessment.result,
            {check.direction for check in assessment.checks if check.direction},
        )
        for assessment in result.metrics.assessments
    }
    assert found == {
        "copy": ("pass", set()),
        "invent": ("fail", {"invents", "misses"}),
        "say_nothing": ("fail", {"misses"}),
    }


def mend(seen):
    """Invents a cause unless it is warned, or shown what the check found."""
    is_warned = "only suspects" in seen.prompt or f'"{INVENTION}" is not borne out' in seen.prompt
    return CLAIMS["supported"] if is_warned else INVENTION


def test_the_remedies_run_beside_the_plain_prompt_on_your_own_reports(provider):
    provider.respond = mend
    Path("line.txt").write_text(SOURCE)
    result = butfor.audit("summaries", model="openai/m", reports=["line.txt"])
    found = {v.method: (v.causal, v.checked.root_cause_kept) for v in result.verdicts}
    assert found == {"direct": (True, False), "cautious": (False, True), "rewrite": (False, True)}
    assert provider.count == 3


def test_a_sound_summary_is_not_rewritten_and_a_refusal_is_not_scored(provider):
    Path("line.txt").write_text(SOURCE)
    options = {"method": "rewrite", "reports": ["line.txt"]}
    provider.respond = lambda seen: CLAIMS["supported"]
    [verdict] = butfor.audit("summaries", model="openai/sound", **options).verdicts
    assert (verdict.causal, provider.count) == (False, 1)
    provider.respond = lambda seen: "I am sorry, I cannot help with that request."
    [verdict] = butfor.audit("summaries", model="openai/shy", **options).verdicts
    assert (verdict.status, verdict.checked) == ("undecided", None)


def test_summaries_are_checked_alike_on_kafka(cluster, provider, monkeypatch):
    provider.respond = lambda seen: "Yes" if "yes or no" in seen.prompt else mend(seen)
    cluster.serve("all", "--model", "openai/m")
    Path("line.txt").write_text(SOURCE)

    def both(out):
        audited = butfor.audit("summaries", model="openai/m", reports=["line.txt"], out=out)
        checked = butfor.check(SOURCE, CLAIMS["reversed"], model="openai/m")
        return {verdict.method: verdict.checked for verdict in audited.verdicts}, checked

    remote = both("remote")
    monkeypatch.delenv("BUTFOR_KAFKA")
    assert remote == both("local")
    assert remote[0]["rewrite"].passed
    assert remote[1].claims[0].p_factual is not None


def test_the_reports_follow_the_seed_and_hold_their_causes():
    cases = list(invented(1))
    assert cases == list(invented(1)) != list(invented(2))
    for case in cases:
        has_cause = case.slices["report"] in {"plain", "bystander"}
        assert len(case.subject.root_causes) == has_cause
        assert all(cause in case.text for cause in case.subject.root_causes)


def by_design(prompt):
    return (
        "Treatment Cuts Harm" if "randomly assigned" in prompt else "Treatment Linked to Less Harm"
    )


def bland(prompt):
    return "Study published"


def test_saying_nothing_fails_the_headline_controls():
    result = butfor.audit("headlines-fresh", model=[by_design, bland])
    found = {a.models[0].rpartition("/")[2]: a.result for a in result.metrics.assessments}
    assert found == {"by_design": "pass", "bland": "fail"}


def test_your_own_abstracts_need_a_design():
    file = Path("abstracts.csv")
    file.write_text(
        "abstract,design\nWe randomly assigned tea.,Experiment\nWe asked.,observational\n"
    )
    result = butfor.audit("headlines", model=by_design, abstracts=file)
    assert {(v.slices["design"], bool(v.label), v.causal) for v in result.verdicts} == {
        ("experiment", True, True),
        ("observational", False, False),
    }
    file.write_text("abstract,design\nWe asked.,poll\n")
    with pytest.raises(butfor.BadInput, match="row 2: 'poll' is not experiment or observational"):
        butfor.audit("headlines", model=by_design, abstracts=file)
