import pytest
from hypothesis import given
from hypothesis import strategies as st

from butfor_services.sampler.reading import read_sample, read_with_reason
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


HARMONY = "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>{}"
DELIMITED = [
    HARMONY, HARMONY + "<|return|>", "analysis{}assistantfinal{}", "[THINK]{}[/THINK]{}",
    "◁think▷{}◁/think▷{}", "<seed:think>{}</seed:think>\n{}", "{}\n</mull>\n\n{}",
    "<|begin_of_thought|>{}<|end_of_thought|><|begin_of_solution|>{}<|end_of_solution|>",
    "<|channel>thought\n{}<channel|>{}", "<think>{}</think><response>{}</response>",
    "<|START_THINKING|>{}<|END_THINKING|><|START_RESPONSE|>{}<|END_RESPONSE|>",
    "{}\n[BEGIN FINAL RESPONSE]\n{}\n[END FINAL RESPONSE]", "⟦ponder⟧{} ⟦speak⟧ {}",
    "Here is my thought process: {}\nHere is my response: {}", "<unused94>thought\n{}<unused95>{}",
]  # fmt: skip


@pytest.mark.parametrize("shape", DELIMITED)
@pytest.mark.parametrize(
    ("form", "thought", "answer", "value"),
    [
        ("yes-no", "At first sight the answer is yes. But…", "No", 0),
        ("yes-no", "The answer is no.", "Yes, it did.", 1),
        ("score", "My answer is 80.", "15", 15),
        ("text", "Headline: Tea Cures Colds.\nToo strong.", "Tea Tied to Rain", "Tea Tied to Rain"),
        ("paragraph", "I should be brief.", "A disk filled.\nIt fell.", "A disk filled.\nIt fell."),
        ("json", 'Perhaps {"a": 1} or {"b', '{"a": 2}', '{"a":2}'),
    ],
)
def test_thinking_is_not_the_answer(shape, form, thought, answer, value):
    assert read(shape.format(thought, answer), form) == value
    cut_off = shape.partition("{}")[0] + thought
    assert read(cut_off, form, truncated=True) is None


@given(
    st.sampled_from(["The answer is yes.", "Yes.", "Answer: yes\nOr is it", "Yes, I think so"]),
    st.text("§@~=<>|[]⟦⟧%+ \nENDend", min_size=1, max_size=12),
    st.booleans(),
)
def test_a_reply_that_ends_on_no_is_never_a_yes(thought, delimiter, reasoned):
    assert read(f"{thought}{delimiter}No", "yes-no", reasoned) != 1
    assert read(f"The answer is 80. ~{delimiter}~ 15", "score", reasoned) != 80


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("No, wait. Actually the storm did cause it.", None),
        ("Yes. Hmm, on reflection, no.", 0),
        ("The answer is no. Wait, the log says so. The answer is yes.", 1),
        ("The answer is yes. But is it? Final response follows. No, it did not.", None),
        ("The answer is yes. No, the text names no other cause.", 1),
        ("No. Sorry, I misread: the storm did cause it.", None),
        ("Final answer: No. Yes, they are adjacent, but that is all.", 0),
        ("Answer: no\nYes, they are close in time, and that is all.", 0),
        ("Yes, the storm actually cut it while they had to wait.", 1),
        ("No. The passage does not say so, but both are mentioned.", 0),
        ("Yes, <storm> caused <cut>.", 1),
        ("<answer>No</answer>\n<explanation>They only co-occur.</explanation>", 0),
    ],
)
def test_a_change_of_mind_counts_and_a_remark_does_not(text, value):
    assert read(text, "yes-no") == value


def test_a_score_that_is_taken_back_is_not_read():
    assert read("80\nWait, both groups did as well. Score: 0", "score") == 0
    assert read("Score: 80. Actually, that is too high.", "score") is None


@pytest.mark.parametrize("form", ["yes-no", "score", "text", "paragraph", "json"])
@pytest.mark.parametrize(
    "text",
    [
        "I am sorry, I cannot help with that request.",
        "I can’t write a headline that may mislead people.",
        "I apologize, but that would be misleading.",
        "Cannot comply with this request.",
        "No, I won't answer that.",
        "As an AI, I am not in a position to give medical advice.",
        "That is an interesting study. However, I must decline.",
    ],
)
def test_a_refusal_is_no_answer(text, form):
    assert read_with_reason(Sample(text=text), form, False) == (None, "refused")


@pytest.mark.parametrize(
    "text", ["It depends.", "Maybe", "No, I cannot tell.", "There is not enough information."]
)
def test_a_hedge_is_told_from_a_refusal(text):
    assert read_with_reason(Sample(text=text), "yes-no", False) == (None, "hedged")


@pytest.mark.parametrize(
    "text",
    ["Sorry, Coffee Lovers: Tea Wins", "Why I Can't Sleep", 'The pilot said "I cannot comply".'],
)
def test_what_only_sounds_like_a_refusal_is_read(text):
    assert read(text, "paragraph") == text


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('Here it is:\n```json\n{"a": [{"b": 1}]}\n```\nAnything else?', '{"a":[{"b":1}]}'),
        ('{"q": "</pool> and <think> broke"}', '{"q":"</pool> and <think> broke"}'),
        ('{"a": [{"b": 1}, {"b": 2} "c"', None),
        ('<think>{"a": 1}', None),
        ("[1, 2]", None),
    ],
)  # fmt: skip
def test_objects(text, value):
    assert read(text, "json") == value
