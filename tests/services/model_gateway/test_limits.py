"""What models refuse or limit, and replies that are more than an answer."""

import pytest

from tests.fakes.provider import Say, error
from tests.support import document, documents

ODDS = {"Yes": 0.8, "No": 0.2}
VERSION = "Model o3 is enabled only for api versions 2024-12-01-preview and later"


def ways(result):
    assert result.metrics.decided == len(result.verdicts)
    return {verdict.answers[0].how for verdict in result.verdicts}


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("logprobs", "You are not allowed to request logprobs from this model"),
        ("n", "Your plan does not allow n above 1"),
    ],
)
def test_a_feature_refused_with_403_is_no_bad_key(provider, ask, field, message):
    provider.respond = lambda seen: error(403, message) if field in seen.body else "Yes"
    assert "probabilities" not in ways(ask(documents(3), method="vote"))


def test_any_other_403_stops_the_model(provider, ask):
    provider.respond = lambda seen: error(403, "Forbidden")
    assert (ask(documents(9), method="vote").metrics.failed, provider.count) == (9, 1)


@pytest.mark.parametrize(
    ("most", "message"),
    [
        (5, "Invalid value for 'top_logprobs' on gpt-5.4: must be less than or equal to 5."),
        (10, "Requested sample logprobs of 20, which is greater than max allowed: 10"),
        (5, "top_logprobs is too large"),
    ],
)
@pytest.mark.parametrize(
    "too_few",
    [
        "Could not finish the message because max_tokens or model output limit was reached.",
        "Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16",
    ],
)
def test_probabilities_are_used_within_limits(provider, ask, most, message, too_few):
    def limited(seen):
        if seen.body.get("top_logprobs", 0) > most:
            return error(400, message)
        return error(400, too_few) if seen.cap < 16 else Say("Yes", ODDS)

    provider.respond = limited
    assert ways(ask(documents(6), method="vote")) == {"probabilities"}
    assert (provider.calls[-1].body["top_logprobs"], provider.calls[-1].cap) == (most, 16)


@pytest.mark.parametrize(
    "thinking", [Say("Yes, or? </mull> No", ODDS), Say("No", ODDS, False, "Yes")]
)
def test_the_first_token_of_a_thought_is_not_the_answer(provider, ask, thinking):
    provider.respond = lambda seen: thinking
    assert not any(verdict.causal for verdict in ask(documents(3), method="vote").verdicts)


@pytest.mark.parametrize(
    "cut_off",
    [
        Say("At first sight the answer is yes. But the", truncated=True),
        Say("Yes, maybe. Wait, the", truncated=True),
        Say("<|channel|>analysis<|message|>Yes, the", truncated=True),
        None,
    ],
)
def test_a_thought_that_was_cut_off_gets_more_room(provider, ask, cut_off):
    reached = "Could not finish the message because max_tokens or model output limit was reached."
    provider.respond = lambda seen: "No" if seen.cap > 2000 else cut_off or error(400, reached)
    assert ask().verdicts[0].causal is False


def test_an_answer_that_runs_on_is_not_bought_again(provider, ask):
    provider.respond = lambda seen: Say("**Yes**, because the", truncated=True)
    assert (ask().verdicts[0].causal, provider.count) == (True, 1)


@pytest.mark.parametrize(
    "message",
    [
        "This model's maximum context length is 8192 tokens. However, you requested 8400 tokens",
        "input length and `max_tokens` exceed context limit",
        "max_tokens is too large: 8192. This model supports at most 4096 completion tokens",
    ],
)
def test_a_cap_that_does_not_fit_is_lowered(provider, ask, message):
    def small_thinker(seen):
        if seen.cap + len(seen.prompt) // 4 > 8192:
            return error(400, message)
        return "Yes" if seen.cap > 2000 else Say(None, truncated=True, thinking="Hm")

    provider.respond = small_thinker
    verdicts = ask(documents(3), model="vllm/m").verdicts
    assert [(verdict.causal, verdict.narrowed) for verdict in verdicts] == [(True, False)] * 3


def test_a_thought_too_long_for_the_context_ends_undecided(provider, ask):
    too_long = "The maximum context length is 2048 tokens"
    provider.respond = lambda s: (
        error(400, too_long) if s.cap > 2000 else Say("Let me see", truncated=True)
    )
    assert (ask().verdicts[0].status, provider.count) == ("undecided", 3)


def test_azure_serves_reasoning_models_by_default(provider, ask, monkeypatch):
    provider.respond = lambda s: (
        error(400, VERSION) if s.request.query["api-version"] < "2024-12-01" else "Yes"
    )
    assert ask(model="azure/o3").complete
    monkeypatch.setenv("OPENAI_API_VERSION", "2024-10-21")
    assert (ask(documents(9), model="azure/o3").metrics.failed, provider.count) == (9, 2)


def test_a_model_that_rejects_every_prompt_alike_is_stopped(provider, ask):
    provider.respond = lambda seen: error(400, "Unknown parameter: 'verbosity'.")
    assert (ask(documents(30)).metrics.failed, provider.count) == (30, 3)


def test_one_rejected_document_does_not_stop_the_model(provider, ask):
    provider.respond = lambda seen: error(400, "No.") if "storm" in seen.prompt else "Yes"
    bad = document("bad", words=["The", "storm", "cut", "power"])
    assert ask([bad, *documents(2)]).metrics.decided == 2


def test_a_narrowed_prompt_keeps_its_room_to_think(provider, ask):
    def thinker(seen):
        if len(seen.prompt) > 1500:
            return error(400, "prompt is too long")
        return "Yes" if seen.cap > 2000 else Say(None, truncated=True, thinking="Hm")

    provider.respond = thinker
    (verdict,) = ask(document("d", "The storm cut the power. " + "Calm followed. " * 200)).verdicts
    assert (verdict.causal, verdict.narrowed) == (True, True)


@pytest.mark.parametrize(
    ("served", "recorded"), [("gemini-3.6-flash", None), ("gemini-3.5-pro", 0)]
)
def test_a_temperature_that_is_ignored_is_not_recorded(provider, ask, served, recorded):
    provider.respond = lambda seen: Say("Yes", snapshot=served)
    assert ask(model="gemini/latest").verdicts[0].answers[0].temperature == recorded
