"""The claim classifier. None of these sentences is among those that it was fitted on."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from butfor.claims import classify_file
from butfor_shared import claims
from butfor_shared.claims import classify, classify_afresh
from butfor_shared.errors import BadInput
from butfor_shared.messages.verdicts import CLAIMS
from training.claims.record import recorded_headlines

pytestmark = pytest.mark.xdist_group("check")

EXAMPLES = {
    "direct": [
        "Oats lower cholesterol",
        "The root cause was a mistyped hostname",
        "THE LEAK WAS CAUSED BY CORROSION.",
        "Payments failed because the queue was full.",
        "Masks do not harm children's lungs",
        "The shorter course resulted in fewer relapses than the standard one.",
    ],
    "conditional": [
        "Oats may lower cholesterol",
        "Does noise damage the heart?",
        "The fire was probably started by a faulty heater.",
    ],
    "correlational": [
        "Noise linked to heart disease",
        "Early risers more likely to exercise",
        "Poor sleep may be associated with reduced memory.",
    ],
    "none": [
        "",
        "12:05",
        "Town opens new library",
        "The effect of noise on sleep should be studied in children.",
        "The cause of the derailment has not been found.",
        "We will add a second pump.",
    ],
}


@pytest.mark.parametrize(
    ("text", "claim"), [(text, claim) for claim, texts in EXAMPLES.items() for text in texts]
)
def test_a_text_gets_the_strength_of_its_claim(text, claim):
    assert classify(text) == claim


@settings(max_examples=20)
@given(st.text())
def test_any_text_has_a_claim_that_padding_leaves_alone(text):
    assert classify(f" {text}\n") == classify(text) in CLAIMS


def test_a_text_longer_than_the_model_reads_gets_its_strongest_claim():
    filler = "The town has a new library. " * 500
    assert classify(filler) == "none"
    assert classify(f"{filler}Payments failed because the queue was full. {filler}") == "direct"


def test_a_file_in_another_language_is_refused(tmp_path):
    file = tmp_path / "titres.txt"
    file.write_text("Le café réduit le risque de cancer\nLa ville ouvre une bibliothèque")
    with pytest.raises(BadInput, match=r"titres\.txt: the text doesn't seem to be English"):
        classify_file(file)


def test_json_is_not_classed_as_if_it_were_headlines(tmp_path):
    file = tmp_path / "titles.jsonl"
    file.write_text('{"headline": "Town opens library", "note": "no effect on sales"}')
    with pytest.raises(BadInput, match="save it as text, or as a table"):
        classify_file(file)


def test_the_recorded_headlines_are_looked_up_and_are_these_weights_own(data, monkeypatch):
    headlines = recorded_headlines(data)
    sample = Random(0).sample(headlines, 40)
    afresh = list(map(classify_afresh, sample))
    monkeypatch.setattr(claims, "load_classifier", None)
    looked_up = dict(zip(headlines, map(classify, headlines), strict=True))
    # Another CPU may round a close call the other way.
    assert sum(looked_up[text] != claim for text, claim in zip(sample, afresh, strict=True)) <= 1
