"""What every HTTP provider must do."""

import logging
from pathlib import Path

import pytest
from aiohttp import web

from butfor_services.model_gateway.providers import PROVIDERS
from tests.fakes.provider import Say, error
from tests.fakes.questions import SCHEMA, SCHEMA_TEXT, ask_directly
from tests.support import document, documents

NAMES = sorted(PROVIDERS.keys() - {"hf", "compatible", "python"})
pytestmark = pytest.mark.parametrize("model", [f"{name}/m" for name in NAMES])


def test_five_samples_are_five_different_draws(provider, ask, model):
    draws = iter(["Yes", "No", "No", "Yes", "Hm"])
    provider.respond = lambda seen: [next(draws) for _ in range(seen.n)]
    (verdict,) = ask(model=model, method="vote").verdicts
    assert sorted(verdict.answers[0].values, key=str) == [0, 0, 1, 1, None]
    assert {call.settings["temperature"] for call in provider.calls} == {0.7}


def test_tokens_are_counted(provider, ask, model):
    provider.respond = lambda seen: Say("Yes", prompt_tokens=120, cached=100, output_tokens=7)
    (row,) = ask(model=model).metrics.models
    cached = 0 if model.startswith("ollama") else 100
    assert (row.calls, row.tokens.input, row.tokens.cached, row.tokens.output) == (
        1,
        120,
        cached,
        7,
    )


def test_no_answer_is_taken_from_reasoning_that_was_cut_off(provider, ask, model):
    provider.respond = lambda seen: Say(None, truncated=True, thinking="Yes.", output_tokens=50)
    result = ask(model=model, max_tokens=50)
    assert (result.verdicts[0].status, result.complete) == ("undecided", True)
    assert "--max-tokens" in result.verdicts[0].reason
    assert result.metrics.models[0].tokens.output == 50


def test_a_bad_key_stops_the_model_after_one_call(provider, ask, model):
    provider.respond = lambda seen: error(401, "Incorrect key")
    result = ask(documents(20), model=model)
    assert (len(provider.calls), result.metrics.failed, len(result.metrics.failures)) == (1, 20, 1)


def test_an_overlong_passage_is_narrowed_and_says_so(provider, ask, model):
    too_long = error(400, "This is over the maximum context length.")
    provider.respond = lambda s: error(400, too_long.text) if len(s.prompt) > 1500 else "Yes"
    text = "Filler words. " * 200 + "The storm came. " + "More filler. " * 200 + "It cut the power."
    (verdict,) = ask(document("d", text), model=model).verdicts
    assert (verdict.causal, verdict.narrowed) == (True, True)
    assert all(part in provider.calls[-1].prompt for part in ("storm came.", "[...]", "the power."))


def test_a_reply_in_another_shape_is_tried_again(provider, ask, model):
    provider.respond = lambda seen: "No" if seen.number else web.json_response({"ok": 1})
    assert ask(model=model).verdicts[0].causal is False


def test_an_echoed_key_is_written_nowhere(provider, ask, model, monkeypatch, caplog):
    key = "sk-live/Secret+0123456789abcdef"
    for name, value in (provider.environment(key) | {"OLLAMA_API_KEY": key}).items():
        monkeypatch.setenv(name, value)
    escaped = web.Response(status=500, text='{"error": "%s"}' % key.replace("/", "\\/"))  # noqa: UP031
    replies = [escaped, f"Yes. {key}", error(400, f"bad {key}"), error(401, f"{key[:14]}***cdef")]
    provider.respond = lambda seen: replies[seen.number]
    with caplog.at_level(logging.DEBUG):
        result = ask(documents(3), model=model, concurrency=1)
    written = b"".join(path.read_bytes() for path in Path(result.folder).iterdir())
    assert "[key]" in caplog.text
    assert b"[key]" in written
    assert b"Secret" not in written + caplog.text.encode()


async def test_a_system_prompt_is_sent_and_the_snapshot_comes_back(provider, model):
    provider.respond = lambda seen: Say("Yes", snapshot="m-2026-11-02")
    answer = await ask_directly(model, system="Be strict.")
    assert (provider.calls[0].system, provider.calls[0].prompt) == ("Be strict.", "Why?")
    assert answer.snapshot == "m-2026-11-02"


async def test_a_refusal_is_counted_as_one(provider, model):
    provider.respond = lambda seen: Say(None, refusal="I can't help with that.")
    answer = await ask_directly(model, "paragraph")
    assert (answer.values, answer.refused, answer.hedged) == ((None,), 1, 0)


@pytest.mark.parametrize("status", [200, 400, 500])
async def test_a_schema_is_enforced_or_else_spelt_out(provider, model, status):
    provider.respond = lambda s: (
        error(status, "json_schema is unavailable")
        if s.schema and status != 200
        else {"cause": "é"}
    )
    answer, last = await ask_directly(model, "json", reply_schema=SCHEMA_TEXT), provider.calls[-1]
    assert (answer.values, last.cap) == (('{"cause":"é"}',), 4096)
    is_enforced = status == 200 and not model.startswith("deepseek")
    assert (last.schema == SCHEMA, SCHEMA_TEXT in last.prompt) == (is_enforced, not is_enforced)


async def test_a_prompt_with_a_schema_is_never_narrowed(provider, model):
    provider.respond = lambda seen: error(400, "This is over the maximum context length.")
    passage = "word " * 500
    wording = {"passage": passage, "focus": ((0, 4),), "reply_schema": SCHEMA_TEXT}
    assert "context limit" in (await ask_directly(model, "json", **wording)).error
    assert all(passage in call.prompt for call in provider.calls)
