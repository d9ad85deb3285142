"""How samples are got, stored and cached."""

import asyncio
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from butfor_services.model_gateway.narrowing import narrow
from butfor_shared.messages import Wording
from tests.fakes.provider import Say, error
from tests.support import document, documents

ODDS = {"Yes": 0.5, " yes": 0.25, "No": 0.2, "Maybe": 0.05}


def test_token_probabilities_replace_sampling(provider, ask):
    provider.respond = lambda seen: Say("Yes", ODDS)
    answers = [verdict.answers[0] for verdict in ask(documents(4), method="vote").verdicts]
    yes, no = 0.5 ** (1 / 0.7) + 0.25 ** (1 / 0.7), 0.2 ** (1 / 0.7)
    assert [answer.p_yes for answer in answers] == [pytest.approx(yes / (yes + no))] * 4
    assert [(c.n, c.body["max_completion_tokens"]) for c in provider.calls[1:]] == [(1, 1)] * 3


@pytest.mark.parametrize("tokens", [{"**": 0.9, "No": 0.1}, {"No": 1, "Yes": 0}, None])
def test_probabilities_that_say_little_are_not_used(provider, ask, tokens):
    provider.respond = lambda seen: Say("**Yes**", tokens)
    verdicts = ask(documents(8), method="vote", concurrency=1).verdicts
    assert {verdict.answers[0].values for verdict in verdicts} == {(1,) * 5}
    assert len(provider.calls) == 8
    assert "logprobs" not in provider.calls[-1].body


def test_one_prompt_with_poor_probabilities_is_sampled(provider, ask):
    provider.respond = lambda s: Say("No", {"Well": 0.9, "No": 0.1} if "t 2" in s.prompt else ODDS)
    ways = [verdict.answers[0].how for verdict in ask(documents(3), method="vote").verdicts]
    assert ways == ["probabilities", "probabilities", "one call"]


def test_a_server_that_ignores_n_is_asked_for_the_rest(provider, ask):
    provider.respond = lambda seen: ["Yes" if seen.number % 5 < 2 else "No"]
    (verdict,) = ask(method="vote").verdicts
    assert (sorted(verdict.answers[0].values), len(provider.calls)) == ([0, 0, 0, 1, 1], 5)


def test_what_a_model_refuses_is_learnt_from_one_error_each(provider, ask):
    def reasoning_model(seen):
        for name in ("logprobs", "temperature", "n"):
            if name in seen.body:
                return error(400, "This parameter is not supported with this model.", param=name)
        return "Yes"

    provider.respond = reasoning_model
    result = ask(documents(10), method="vote")
    assert len(provider.calls) == 3 + 10 * 5
    assert result.metrics.models[0].sampled == {
        "separate calls, at the model's own temperature": 10
    }


@pytest.mark.parametrize(
    ("model", "field", "message"),
    [
        ("vllm/m", "max_tokens", "Unsupported parameter: 'max_tokens' is not supported."),
        ("gemini/m", "candidateCount", "Multiple candidates is not enabled for this model"),
        ("anthropic/m", "temperature", "`temperature` is deprecated for this model."),
        ("openai/m", "prompt_cache_options", "Unknown parameter: 'prompt_cache_options'."),
    ],
)
def test_other_refusals_are_learnt_too(provider, ask, model, field, message):
    provider.respond = lambda seen: error(400, message) if field in seen.settings else "Yes"
    long = document("d", "The storm cut the power. " * 300)
    assert ask(long, model=model, method="two-way").complete
    assert sum(field in call.settings for call in provider.calls) == 1


def test_a_stated_ceiling_on_n_is_used(provider, ask):
    provider.respond = lambda s: error(400, "n must be at most 8") if s.n > 8 else "Yes"
    ask(method="vote", samples=20, exact=True)
    assert sorted(call.n for call in provider.calls) == [4, 8, 8, 20]


def test_a_model_that_thinks_is_given_room(provider, ask):
    def thinker(seen):
        is_cut = seen.body["max_completion_tokens"] < 2000
        return Say(None if is_cut else "Yes", truncated=is_cut, thinking="Hm")

    provider.respond = thinker
    assert ask(documents(3), out="run").metrics.decided == 3
    bought = len(provider.calls)
    assert ask(documents(3), out="run", seed=1).metrics.decided == 3
    assert len(provider.calls) == bought


def test_an_answer_at_one_temperature_does_not_serve_another(provider, ask):
    provider.respond = lambda seen: "Yes" if seen.body["temperature"] else "No"
    assert not ask(out="run").verdicts[0].causal
    assert ask(out="run", method="vote", samples=1).verdicts[0].causal
    assert provider.calls[0].prompt == provider.calls[1].prompt


def test_more_samples_buy_only_the_difference(provider, ask):
    for samples in (5, 8, 3):
        (verdict,) = ask(out="run", method="vote", samples=samples, exact=True).verdicts
        assert len(verdict.answers[0].values) == samples
    assert [call.n for call in provider.calls] == [5, 3]


def test_other_options_are_another_model(provider, ask):
    provider.respond = lambda seen: "Yes" if seen.body.get("reasoning_effort") else "No"
    assert not ask(out="run").verdicts[0].causal
    options = {"openai/m": {"options": {"reasoning_effort": "high"}}}
    assert ask(out="run", models=options).verdicts[0].causal


@pytest.mark.parametrize("more", ["The storm cut the power. " * 1300, "a b\nc\t" * 900], ids=len)
def test_a_prompt_that_the_server_cut_is_not_scored(provider, ask, more):
    provider.respond = lambda seen: Say("Yes", prompt_tokens=2050)
    result = ask(document("d", f"The storm cut the power. {more}"))
    assert (result.verdicts[0].status, result.verdicts[0].causal) == ("failed", None)
    assert "2050 tokens" in result.verdicts[0].reason
    assert "context limit" in result.verdicts[0].reason
    assert result.metrics.models[0].tokens.input == 2050


@pytest.mark.parametrize(
    ("model", "marker"),
    [("anthropic/m", "cache_control"), ("openai/m", "prompt_cache_breakpoint")],
)
def test_one_call_warms_the_cache_of_each_passage(provider, ask, model, marker):
    ended = {}

    async def slow(seen):
        await asyncio.sleep(0.05)
        ended[seen.number] = time.monotonic()
        return "Yes"

    provider.respond = slow
    texts = [f"{name}: the storm cut the power. " + "Calm followed. " * 400 for name in "AB"]
    ask([document(text[0], text, ["storm", "cut", "power"]) for text in texts], model=model)
    for text in texts:
        first, *rest = [call for call in provider.calls if text in call.prompt]
        assert [call.at > ended[first.number] for call in rest] == [True, True]
        blocks = [call.body["messages"][0]["content"][0] for call in (first, *rest)]
        assert all(marker in block and block["text"].endswith(text) for block in blocks)


@given(st.integers(0, 199), st.integers(0, 199), st.integers(10, 999))
def test_narrowing_keeps_both_events_within_the_length(a, b, length):
    passage = " ".join(f"w{number:03}" for number in range(200))
    focus = ((5 * a, 5 * a + 4), (5 * b, 5 * b + 4))
    wording = Wording(passage=passage, question="?", focus=focus)
    kept = wording.narrowed(narrow(wording, length, "")).passage
    assert {f"w{a:03}", f"w{b:03}"} <= set(kept.split())
    assert len(kept.replace("[...]", "").strip()) <= length + 2


def test_calls_in_flight_stay_within_the_concurrency(provider, ask):
    running, most = 0, 0

    async def respond(seen):
        nonlocal running, most
        running += 1
        most = max(most, running)
        await asyncio.sleep(0.2)
        running -= 1
        return "Yes"

    provider.respond = respond
    assert ask(documents(20), concurrency=3).complete
    assert most == 3
