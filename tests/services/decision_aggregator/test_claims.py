import time
from typing import get_args

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from butfor_services.decision_aggregator.claims import classify
from butfor_shared.messages import Claim


@pytest.mark.parametrize(
    "text",
    [
        "Coffee cuts risk of stroke",
        "Short walks lower blood sugar",
        "Exercise can ease back pain",
        "More sleep boosts memory, study finds",
        "Outage caused by expired certificate",
        "Faulty valve to blame for refinery fire",
        "Music therapy found to reduce anxiety",
        "Storms in Ohio drive demand for generators",
        "The rollout in May increased errors",
        "Wound healing was accelerated by the new dressing.",
        "The shorter course resulted in fewer relapses than the standard one.",
    ],
)
def test_an_asserted_effect_is_direct(text: str) -> None:
    assert classify(text) == "direct"


@pytest.mark.parametrize(
    "text",
    [
        "Coffee may cut risk of stroke",
        "Coffee 'may protect' the liver",
        "Diet appears to slow ageing",
        "The heat might have affected the results",
        "Virus likely caused the outbreak",
        "Gut bacteria might hold the key to depression",
        "Night shifts could be an important factor in these accidents.",
        "Does coffee cause cancer?",
        "Is your phone ruining your sleep? Experts weigh in",
    ],
)
def test_a_hedged_or_asked_effect_is_conditional(text: str) -> None:
    assert classify(text) == "conditional"


@pytest.mark.parametrize(
    "text",
    [
        "Coffee linked to lower risk of stroke",
        "Night owls more likely to smoke",
        "Smokers have higher rates of gum disease",
        "Poor sleep may be associated with reduced memory.",
        "Is red meat tied to cancer?",
        "Blood test may help predict relapse",
        "Drug that lowers cholesterol linked to diabetes",
        "Price increases tied to drought",
        "Ferritin was increased in the runners.",
    ],
)
def test_an_association_is_correlational_even_if_hedged_or_asked(text: str) -> None:
    assert classify(text) == "correlational"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Hospital opens new cancer wing",
        "Climate change summit opens in May",
        "Power cuts in the north",
        "What is the best way to brew tea?",
        "Study examines impact of noise on sleep",
        "Doctors should screen all adults to reduce deaths",
        "The effect of noise on sleep should be studied in children.",
    ],
)
def test_descriptions_advice_and_plans_make_no_claim(text: str) -> None:
    assert classify(text) == "none"


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Vaccines do not cause autism", "direct"),
        ("Statins don\u2019t prevent dementia", "direct"),
        ("Screen time has no effect on sleep", "direct"),
        ("Smoking may not affect fertility", "conditional"),
        ("No link between vaccines and autism", "correlational"),
    ],
)
def test_a_denial_is_as_strong_as_the_claim_it_denies(text: str, claim: Claim) -> None:
    assert classify(text) == claim


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Study links soda to obesity, but does not prove that soda causes it", "correlational"),
        ("It is unclear whether coffee causes cancer.", "none"),
        ("There is no evidence that phones cause cancer.", "none"),
    ],
)
def test_a_disclaimed_effect_is_not_claimed(text: str, claim: Claim) -> None:
    assert classify(text) == claim


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("A hidden link: how noise shapes the growing brain", "direct"),
        ("Feeling tired? Sugar drains your energy", "direct"),
        ("The drug reduces deaths and should be offered to all.", "direct"),
        ("Tea is linked to long life, but it may damage teeth", "conditional"),
    ],
)
def test_the_strongest_clause_decides(text: str, claim: Claim) -> None:
    assert classify(text) == claim


WORDS = [
    "tea",
    "sleep",
    "may",
    "not",
    "causes",
    "reduced",
    "linked",
    "to",
    "by",
    "should",
    "and",
    "but",
    "the",
    "is",
    ",",
    ":",
    "?",
    ".",
    "'s",
]


@seed(0)
@settings(max_examples=200, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_text_has_a_claim_that_padding_and_ascii_case_leave_alone(text: str) -> None:
    claim = classify(text)
    assert claim in get_args(Claim)
    assert classify(f"{text}\n") == claim
    if text.isascii():
        assert classify(text.upper()) == claim


@pytest.mark.parametrize(
    "unit", ["a", " ", "a-", "?", "a. ", "may be ", "is ", "the cause ", "correlat", "only ", "é\0"]
)
def test_time_is_linear_in_length(unit: str) -> None:
    def seconds(length: int) -> float:
        text = unit * (length // len(unit))
        start = time.process_time()
        classify(text)
        return time.process_time() - start

    assert seconds(100_000) < 30 * seconds(10_000) + 0.1
