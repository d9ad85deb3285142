"""Providers that fail."""

import asyncio
import random
import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from aiohttp import web

from butfor_services.model_gateway import caller
from butfor_services.model_gateway.adapters.errors import ProviderError
from butfor_services.model_gateway.failures import (
    Failure,
    Rejected,
    Retry,
    Stop,
    Throttled,
    TooLong,
)
from tests.fakes.faults import flaky
from tests.fakes.provider import by_prompt, error
from tests.support import documents


def test_verdicts_survive_a_provider_that_fails_three_calls_in_ten(provider, ask):
    options = {"method": ["direct", "two-way"], "timeout": 1}
    clean = ask(documents(40), out="clean", **options)
    provider.respond = flaky(by_prompt, 0.3, random.Random(0))
    troubled = ask(documents(40), out="troubled", **options)
    assert troubled.verdicts == clean.verdicts
    assert provider.count > 200 + 250


def test_each_stated_wait_is_honoured(provider, ask):
    waits = [1, 5, 20]
    provider.respond = lambda seen: (
        error(429, "Slow down", {"Retry-After": str(waits[seen.number])})
        if seen.number < len(waits)
        else "Yes"
    )
    assert ask(documents(2)).complete
    gaps = [later.at - earlier.at for earlier, later in pairwise(provider.calls)]
    assert [gap >= wait for gap, wait in zip(gaps[:3], waits, strict=True)] == [True] * 3


def test_a_spent_daily_quota_stops_the_model_and_the_run_resumes(provider, ask):
    details = [{"violations": [{"quotaId": "RequestsPerDay"}]}, {"retryDelay": "1s"}]
    provider.respond = lambda s: "Yes" if s.number < 4 else error(429, "Quota", details=details)
    result = ask(documents(10), model="gemini/m", concurrency=1)
    assert (result.metrics.decided, result.metrics.failed, provider.count) == (4, 6, 5)
    assert "quota or credit is spent" in result.verdicts[-1].reason
    provider.respond = lambda seen: "Yes"
    assert ask(documents(10), model="gemini/m", concurrency=1).complete
    assert provider.count == 11


def test_one_stopped_model_does_not_stop_another(provider, ask):
    provider.respond = lambda s: error(404, "No such model") if s.model == "typo" else "Yes"
    result = ask(documents(5), model=["openai/m", "openai/typo"])
    assert (result.metrics.decided, result.metrics.failed) == (5, 5)


def test_an_outage_pauses_the_work(provider, ask):
    def outage(seen):
        is_down = seen.number >= 20 and seen.at < provider.calls[20].at + 3
        return error(503, "Down") if is_down else "Yes"

    provider.respond = outage
    assert ask(documents(400), concurrency=8).metrics.decided == 400
    assert provider.count < 400 + 80


def test_a_long_outage_stops_the_run(provider, ask, monkeypatch):
    monkeypatch.setenv("BUTFOR_PATIENCE", "1")
    provider.respond = lambda seen: error(500, "Down")
    (reason,) = ask(documents(50)).metrics.failures
    assert "no call has succeeded" in reason


def test_an_address_where_nothing_listens_is_named(ask, monkeypatch):
    monkeypatch.setattr(caller, "FIRST_CONTACT", 0.2)
    monkeypatch.setenv("OLLAMA_HOST", "127.0.0.1:1")
    assert "can't connect to 127.0.0.1:1" in ask(model="ollama/m").verdicts[0].reason


def test_waiting_in_our_own_queue_is_no_time_out(provider, ask):
    async def slow(seen):
        await asyncio.sleep(0.2)
        return "Yes"

    provider.respond = slow
    assert ask(documents(50), concurrency=2, timeout=1).metrics.decided == provider.count == 50


def test_a_redirect_is_not_followed(provider, ask):
    provider.respond = lambda s: web.Response(status=307, headers={"Location": "/elsewhere"})
    assert (ask().complete, provider.count) == (False, 1)


@pytest.mark.parametrize("limit", [{"requests_per_minute": 600}, {"tokens_per_minute": 150_000}])
def test_stated_limits_space_the_calls(provider, ask, limit):
    ask(documents(11), models={"openai/m": limit})
    assert provider.calls[-1].at - provider.calls[1].at >= 0.7


@pytest.mark.parametrize(
    ("status", "body", "meaning"),
    [
        (429, '{"error": {"code": "slow_down", "message": "x"}}', Throttled),
        (429, '{"error": {"type": "insufficient_quota", "message": "x"}}', Stop),
        (429, '{"error": {"code": "project_spend_limit_exceeded"}}', Stop),
        (429, '{"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}', Stop),
        (429, '{"error": {"message": "Rate limit exceeded: free-models-per-day"}}', Stop),
        (429, '{"error": {"message": "Request too large for m"}}', Failure),
        (402, '{"error": {"metadata": {"reason": "in_flight_budget_exhausted"}}}', Throttled),
        (402, '{"error": {"message": "x"}}', Stop),
        (400, '{"error": {"details": [{"reason": "API_KEY_INVALID"}]}}', Stop),
        (400, '{"error": {"message": "Model Not Exist"}}', Stop),
        (400, '{"error": {"message": "prompt is too long: 9 > 8"}}', TooLong),
        (400, '{"error": {"code": 400, "type": "exceed_context_size_error"}}', TooLong),
        (400, '{"error": {"code": "content_filter"}}', Failure),
        (403, '{"error": {"message": "Input was flagged by moderation"}}', Failure),
        (403, '{"message": "Out of call volume quota"}', Stop),
        (529, '{"type": "error", "error": {"type": "overloaded_error"}}', Retry),
        (502, "<html>Bad gateway</html>", Retry),
        (501, '{"error": {"message": "x"}}', Rejected),
        (200, '{"error": {"code": 429, "message": "x"}}', Throttled),
        (200, '{"error": "runner crashed"}', Retry),
    ],
)
def test_what_an_error_means(status, body, meaning):
    assert type(ProviderError(status, body).failure("KEY")) is meaning


def test_the_provider_can_say_whether_to_retry():
    assert type(ProviderError(500, "", {"x-should-retry": "false"}).failure("")) is Rejected
    assert type(ProviderError(400, "", {"x-should-retry": "true"}).failure("")) is Retry


def test_delays_are_read_in_every_form():
    def delay(headers, body=""):
        return ProviderError(429, body, headers).delay

    assert delay({"retry-after-ms": "250", "retry-after": "9"}) == 0.25
    assert delay({"retry-after": "1.5"}) == 1.5
    assert 60 < delay({"retry-after": formatdate(time.time() + 100, usegmt=True)}) <= 100
    assert delay({}, '{"error": {"details": [{"retryDelay": "36s"}]}}') == 36
    assert [delay({"retry-after": text}) for text in ("-1", "nan", "soon")] == [None] * 3
