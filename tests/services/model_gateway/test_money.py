import asyncio
import re
from collections import Counter

import pytest

import butfor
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
