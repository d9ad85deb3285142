import pytest
from hypothesis import given
from hypothesis import strategies as st

from butfor_services.decision_aggregator.reports.grounding import MOST_WORDS
from butfor_services.decision_aggregator.reports.proposals import read_root_cause

DOWN = "Maps were not available to users for about ten minutes."
FAULT = "The config files had the wrong permissions."
TEXT = f"{DOWN}\n• {FAULT} We fixed them."


def read(answer, text=TEXT):
    return read_root_cause("m", [((0, len(text)), answer)], text)


@pytest.mark.parametrize(
    ("answer", "label"),
    [
        (
            "**Root cause:** Wrong config permissions.\n\nI hope that helps.",
            "Wrong config permissions",
        ),
        ("The root cause was a wrong permission on a file.", "A wrong permission on a file"),
        ("Bad config permissions, leaving maps not available to users for ten minutes",) * 2,
        ("Wrong permissions, since Sam was careless and slept badly", "Wrong permissions"),
    ],
)
def test_the_quote_is_of_the_fault_and_the_label_is_what_the_text_bears_out(answer, label):
    (event,) = read(answer).root_causes
    assert (event.label, TEXT[event.start : event.end]) == (label, FAULT)


@pytest.mark.parametrize(
    "answer",
    ["Not stated.", "The root cause of this incident is not explicitly stated, but maps were"],
)
def test_a_model_may_say_that_no_cause_is_stated(answer):
    assert (read(answer).root_causes, read(answer).problem) == ([], None)


@pytest.mark.parametrize(
    "answer", ["No", "A digger cut the fibre, so maps were not available", f'{{"a": "{FAULT}', None]
)
def test_an_answer_without_support_is_neither_a_cause_nor_a_finding_of_none(answer):
    assert read(answer).root_causes == []
    assert read(answer).problem


WORDS = st.lists(
    st.sampled_from(["disk", "full", "Cache", "cold,", "down.", "•", "\n"]), max_size=90
)


@given(WORDS.map(" ".join), WORDS.map(" ".join))
def test_a_label_and_its_quote_are_short_and_share_words(answer, text):
    for event in read(answer, text).root_causes:
        label, quote = event.label.split(), text[event.start : event.end].replace("•", "").split()
        assert max(len(label), len(quote)) <= MOST_WORDS
        assert {word.strip(",.") for word in label} & {word.strip(",.") for word in quote}
