import asyncio
import re
from collections import Counter
from datetime import UTC, datetime

import genai_prices
import pytest
from aiohttp import web

import butfor
from butfor.cli.app import app
from butfor_services.model_gateway import prices
from tests.fakes.provider import Say
from tests.support import cli, documents, write_lines

PRICED = {"price": {"input": 10, "output": 30, "cached": 1}}
MODELS = {"openai/m": PRICED, "anthropic/slow": PRICED}


def test_cost_follows_the_price(provider, ask):
    provider.respond = lambda seen: Say("Yes", prompt_tokens=100, cached=60, output_tokens=5)
    (row,) = ask(documents(2), models=MODELS).metrics.models
    assert row.cost == pytest.approx(2 * (40 * 10 + 60 * 1 + 5 * 30) / 1e6)


def test_listed_prices_are_used_and_an_unknown_one_is_not_free(provider, ask):
    listed, unknown = ask(model=["openai/gpt-4o-mini", "openai/m"]).metrics.models
    assert listed.cost > 0
    assert unknown.cost is None
    done = cli(
        "identify",
        write_lines("in.jsonl", documents(1)),
        "--model",
        "openai/m",
        "--method",
        "direct",
    )
    assert "unknown" in done.stdout
    assert "$0" not in done.stdout


@pytest.mark.parametrize("limits", [{}, {"concurrency": 1}])
def test_the_cap_holds_over_attempts_and_models_advance_together(provider, ask, limits):
    async def respond(seen):
        await asyncio.sleep(0.02 if seen.model == "slow" else 0)
        return "Yes"

    provider.respond = respond
    models = MODELS | {"anthropic/slow": PRICED | limits}
    options = {"model": list(models), "models": models, "out": "run", "max_tokens": 8}
    for cap in (0.05, 0.05, 0.1):
        result = ask(documents(200), max_cost=cap, **options)
        assert 0.9 * cap < sum(row.cost for row in result.metrics.models) <= cap
        decided = Counter(v.document for v in result.verdicts if v.status == "decided")
        assert list(decided.values()).count(1) <= 1
    assert "--max-cost" in result.verdicts[-1].reason
    assert ask(documents(200), **options).complete
    assert provider.count == 400


def test_a_cap_is_refused_while_a_model_has_no_price(provider, ask):
    with pytest.raises(butfor.BadInput, match="needs a price for openai/m"):
        ask(max_cost=1)


def test_a_dry_run_needs_no_key_and_foretells_the_calls(provider, monkeypatch, tmp_path):
    command = ["identify", write_lines("in.jsonl", documents(7)), "--method", "two-way"]
    command += ["--model", "anthropic/claude-haiku-4-5", "--out", "run"]
    with monkeypatch.context() as keyless:
        keyless.delenv("ANTHROPIC_API_KEY")
        done = cli(*command, "--dry-run")
    assert (done.returncode, provider.count, (tmp_path / "run").exists()) == (0, 0, False)
    assert "Report 0: step000" in done.stdout
    assert re.search(r"haiku-4-5 +140 .* \$0\.0", done.stdout)
    cli(*command)
    assert provider.count == 140
    assert re.search(r"haiku-4-5 +0 ", cli(*command, "--dry-run").stdout)


def test_a_dry_runs_worst_covers_follow_ups_and_thinking(capsys):
    def costs(method, *flags):
        model = ["--model", "anthropic/claude-haiku-4-5", "--method", method, "--dry-run"]
        source = write_lines("in.jsonl", documents(20))
        app(["identify", source, *model, *flags], standalone_mode=False)
        return [float(cost) for cost in re.findall(r"\$([\d.]+)", capsys.readouterr().out)]

    likely, worst, thinking = costs("potential-outcomes")
    assert thinking > 20 * worst
    with_follow_ups = costs("actual-cause")
    assert (with_follow_ups[0], with_follow_ups[1] > 1.5 * worst) == (likely, True)
    _, worst, thinking = costs("potential-outcomes", "--max-tokens", "64")
    assert worst == thinking


def listed(model, hour, tokens):
    provider, name = model.split("/")
    usage = genai_prices.Usage(input_tokens=tokens, output_tokens=3)
    found = genai_prices.calc_price(
        usage, name, provider_id=provider, genai_request_timestamp=at_hour(hour)
    )
    return float(found.total_price)


def at_hour(hour):
    return datetime(2027, 1, 4, hour, tzinfo=UTC)


@pytest.mark.parametrize(
    ("model", "calls"),
    [
        ("deepseek/deepseek-v4-flash", [(0, 1000), (2, 1000)]),
        ("openai/gpt-5.4", [(0, 1000), (0, 400_000)]),
    ],
)
def test_each_call_is_priced_by_its_hour_and_its_length(provider, ask, monkeypatch, model, calls):
    def now():
        return at_hour(calls[provider.count - 1][0]).timestamp()

    monkeypatch.setattr(prices, "time", now, raising=False)
    provider.respond = lambda seen: Say("Yes", prompt_tokens=calls[seen.number][1])
    (row,) = ask(documents(2), model=model, concurrency=1).metrics.models
    first, second = (listed(model, *call) for call in calls)
    assert second / calls[1][1] > 1.5 * first / calls[0][1]
    assert row.cost == pytest.approx(first + second)


def test_the_cap_holds_when_the_bill_is_above_the_list(provider, ask):
    provider.respond = lambda seen: Say("Yes", cost=0.05)
    result = ask(documents(60), model="openrouter/openai/gpt-5.2", max_cost=2, max_tokens=16)
    assert result.metrics.models[0].cost == pytest.approx(0.05 * provider.count)
    assert 1 < result.metrics.models[0].cost <= 2


@pytest.mark.parametrize(("method", "calls"), [("direct", 1_979_900), ("calibrated", 32_000)])
def test_a_dry_run_on_many_events_prices_a_sample(method, calls, capsys):
    text = ", then ".join(f"s{number:05}" for number in range(10_000))
    events = [{"id": f"e{n}", "start": 13 * n, "end": 13 * n + 6} for n in range(10_000)]
    source = write_lines("in.jsonl", [{"id": "d", "text": text, "events": events}])
    flags = ["--model", "anthropic/claude-haiku-4-5", "--method", method, "--dry-run"]
    app(["identify", source, *flags], standalone_mode=False)
    shown = capsys.readouterr().out
    assert ("1,979,900 items" in shown, "priced from a sample" in shown) == (True, True)
    foretold = int(re.search(r"haiku-4-5 +([\d,]+)", shown)[1].replace(",", ""))
    assert foretold == pytest.approx(calls, rel=0.01 if method == "calibrated" else 0)


A_DOLLAR_AT_MOST = {"price": {"input": 0, "output": 1e6 / 16}}


def reset(seen):
    seen.request.transport.abort()
    return "Yes"


def cut_short(seen):
    return web.Response(text='{"choices": [{"mess', content_type="application/json")


@pytest.mark.parametrize("lose", [reset, cut_short])
@pytest.mark.parametrize(("model", "method"), [("openai/m", "direct"), ("anthropic/m", "vote")])
def test_calls_whose_replies_are_lost_stay_within_the_cap(provider, ask, lose, model, method):
    provider.respond = lambda seen: lose(seen) if seen.number % 4 else Say("Yes", output_tokens=16)
    options = {"models": {model: A_DOLLAR_AT_MOST}, "max_tokens": 16, "samples": 2, "out": "run"}
    for _ in range(2):
        result = ask(documents(6), model, method, max_cost=6.5, **options)
        assert 5 <= provider.count <= 6
        assert "--max-cost" in result.verdicts[-1].reason


def test_a_lost_call_is_retried_while_the_cap_has_room(provider, ask):
    provider.respond = lambda seen: reset(seen) if seen.number == 0 else Say("Yes", output_tokens=1)
    result = ask(documents(4), models={"openai/m": A_DOLLAR_AT_MOST}, max_cost=2.5, max_tokens=16)
    assert (result.metrics.decided, provider.count) == (4, 5)
