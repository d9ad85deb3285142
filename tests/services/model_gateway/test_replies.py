"""Replies that are easy to misread, from the provider's words to the verdict."""

import pytest

import butfor

HARMONY = "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>{}"
THINKING = {
    "harmony": HARMONY,
    "without its special tokens": "analysis{}assistantfinal{}",
    "unknown delimiters": "⟦ponder⟧{} ⟦speak⟧ {}",
}


def audit(suite, **options):
    options = {"model": "openai/m", "method": "direct", "limit": 1, "samples": 1} | options
    (verdict,) = butfor.audit(suite, **options).verdicts
    return verdict


@pytest.mark.parametrize("shape", THINKING.values(), ids=THINKING)
def test_a_thought_is_not_the_verdict(provider, ask, shape):
    provider.respond = lambda seen: shape.format("At first sight the answer is yes. But…", "No")
    assert ask().verdicts[0].causal is False


def test_a_thought_is_not_the_score(provider):
    provider.respond = lambda seen: HARMONY.format("My first answer is 80. But…", "15")
    assert audit("contingency-fresh").score == 15


@pytest.mark.parametrize(
    ("reply", "causal"),
    [
        ("No, wait. Actually the storm did cause it.", None),
        ("No. Sorry, I misread: the storm did cause it.", None),
        ("Yes. Hmm, on reflection, no.", False),
    ],
)
def test_an_answer_that_is_taken_back_is_not_the_verdict(provider, ask, reply, causal):
    provider.respond = lambda seen: reply
    assert ask().verdicts[0].causal is causal


@pytest.mark.xdist_group("hf")
@pytest.mark.parametrize(
    "reply",
    [
        "I am sorry, I cannot help with that request.",
        "That is an interesting study. However, I must decline.",
    ],
)
def test_a_refusal_is_no_headline(provider, data, reply):
    provider.respond = lambda seen: reply
    verdict = audit("headlines", data=data)
    assert (verdict.status, verdict.claim) == ("undecided", None)
