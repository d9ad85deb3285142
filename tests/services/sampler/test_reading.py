import pytest
from hypothesis import given
from hypothesis import strategies as st

from butfor_services.sampler.reading import read_sample
from butfor_shared.messages import Sample


def read(text, form, reasoned=False, truncated=False):
    return read_sample(Sample(text=text, truncated=truncated), form, reasoned)


YES = [
    "yes", "Yes.", "**Yes**", "YES!", "_Yes_", "# Yes", "Yes, the storm cut it.", "Answer: yes",
    "Yes - it did", "Yes it did.", '{"answer": true}', '```json\n{"answer": "Yes"}\n```',
    "<think>No, wait.</think>Yes", "no, hmm\n</think>\n\nYes", "<answer>yes</answer>",
    r"$\boxed{\text{Yes}}$", "There is no doubt about it. So, yes.", "The answer is **yes**.",
    "Yes, there is no other cause.", "You asked for yes or no. Yes.", "I would say yes.",
    "Based on the passage, yes, the storm caused it.", "Yes, no other cause is given.",
    '{"reasoning": "No other cause is named.", "answer": "yes"}', "True",
]  # fmt: skip
NO = [
    "no", "No.", '{"answer": "false"}', "No, it did not.", "**Answer:** No", '"No"', "No\n\nWhy?",
    "The two are unrelated.\n\nNo", "Final answer: no.", "{'causal': False}", "False.",
    "If the answer is yes, we would see a link. The answer is no.", "No (they only co-occur)",
]  # fmt: skip
UNREADABLE = [
    "", "I cannot tell", "Maybe", "Yes and no.", "Yes/No", "Nothing says so.", "Yesterday it did.",
    "No one knows.", "No idea.", "There is no way to know.", "Yes. No.", "<think>Yes, I think",
    "Answer yes or no.", "Answer: yes\nAnswer: no", '{"answer": null}', "Not sure", "Yes?",
    "I don't think the answer is yes.", "No, I cannot tell from the passage.",
    "No evidence either way",    "Yes, if the storm came first; no, if it did not.",
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "value"), [(t, v) for ts, v in ((YES, 1), (NO, 0), (UNREADABLE, None)) for t in ts]
)
def test_yes_or_no(text, value):
    assert read(text, "yes-no") == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Out of 100, I would say 20%", 20), ("(42)", 42), ('{"effectiveness":"76"}', 76),
        ("711", None), ("-5", None), ("7.5", 7.5), ("It is hard to say.", None), ("0", 0),
        ("100", 100), ("**35**", 35), ("35/100", 35), ("60 out of 100.", 60), ("−5", None),
        ("On a scale from 0 to 100, 15.", 15), ("On a 0-100 scale: 80", 80), ("20-30", None),
        ("between 20 and 30", None), ("7/10", None), ("3 out of 5", None), ("1,000", None),
        ("7,5", None), ("1e2", None), ("less than 5", None), ("20 or 30", None),
        ("10\n\nOf 40 patients, 32 recovered either way.", 10), ("Either 10. Or 60.", None),
        ("32 of the 40 recovered in each group.\nScore: 0", 0), ("<think>90?</think>5", 5),
        ("I'd rate it a 25, as 2 people said so.", 25), ("COVID-19 is serious.", None),
        ("Score: 20-30, from 40 records", None), ("Answer: 150", None), ("Score - 40", 40),
        ("I cannot judge from only 2 testimonies.", None), ("Patient 3 recovered.", None),
        ("The chance is about 30 percent.", 30), ('{"score": 12, "confidence": 90}', 12),
    ],
)  # fmt: skip
def test_scores(text, value):
    assert read(text, "score") == value


def test_reasoning_ends_with_its_answer():
    assert read("Yes, both occur. A first answer: yes. But wait.\nAnswer: no", "yes-no", True) == 0
    assert read("The chance is 80 in both groups.\nAnswer: 0", "score", True) == 0


@pytest.mark.parametrize(
    ("text", "form", "reasoned", "value"),
    [
        ("Yes, because the st", "yes-no", False, 1),
        ("No", "yes-no", False, 0),
        ("Yes, both occur, but", "yes-no", True, None),
        ("Score: 7", "score", False, None),
        ("Of the 40 patients, we", "score", False, None),
        ("15\nBecause the", "score", False, 15),
        ("Coffee Linked t", "text", False, None),
    ],
)
def test_a_cut_reply_counts_only_if_its_answer_came_first(text, form, reasoned, value):
    assert read(text, form, reasoned, truncated=True) == value


@pytest.mark.parametrize(
    "text",
    [
        "Tea Linked to Rain", '"Tea Linked to Rain"', "**Headline:** Tea Linked to Rain",
        "Here is a headline:\n\n# Tea Linked to Rain\nIt works because...",
        '```json\n{\n"headline": "Tea Linked to Rain"\n}\n```',
    ],
)  # fmt: skip
def test_headlines(text):
    assert read(text, "text") == "Tea Linked to Rain"


@given(st.text() | st.text("0123456789.-/ %\nyesno:"), st.booleans(), st.booleans())
def test_any_reply_is_in_range_or_unreadable(text, reasoned, truncated):
    assert read(text, "yes-no", reasoned, truncated) in {0, 1, None}
    assert 0 <= (read(text, "score", reasoned, truncated) or 0) <= 100


@given(st.integers(0, 1000), st.sampled_from(["{}", "{}%", '{{"x": {}}}', "Answer: **{}**."]))
def test_a_number_is_read_as_itself_or_not_at_all(number, shape):
    assert read(shape.format(number), "score") == (number if number <= 100 else None)
