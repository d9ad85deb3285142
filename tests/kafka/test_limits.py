"""What a sweep may cost, in money and on the broker."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import butfor
from tests.fakes.provider import Say, by_prompt
from tests.kafka.long_texts import long_document
from tests.support import documents, wait_until

PRICED = {"BUTFOR_MODELS": json.dumps({"openai/m": {"price": {"input": 100, "output": 0}}})}
CALL_COST = 40 * 100 / 1e6
DIRECT = {"model": "openai/m", "method": "direct", "out": "run"}


async def bill(seen):
    await asyncio.sleep(0.2)
    return Say(by_prompt(seen), prompt_tokens=40)


def test_four_gateways_and_a_kill_stay_under_a_cap_that_can_be_raised(cluster, provider):
    provider.respond, cap = bill, 300 * CALL_COST
    flags = ["--model", "openai/m", "--concurrency", "4"]
    replicas = [cluster.start(name, *flags, **PRICED) for name in ["all", *["model-gateway"] * 3]]
    for replica in replicas:
        replica.wait_ready()
    for replica in replicas:
        wait_until(lambda r=replica: "659b32: 1 partitions assigned" in r.log)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(butfor.identify, documents(400), max_cost=cap, **DIRECT)
        wait_until(lambda: provider.count > 60)
        replicas[-1].kill()
        capped = running.result()
    assert cap / 2 < provider.count * CALL_COST <= cap
    assert all("--max-cost $1.2" in reason for reason in capped.metrics.failures)
    assert butfor.identify(documents(400), max_cost=2 * cap, **DIRECT).complete
    assert provider.count <= 400 + 30


def test_at_the_daily_ceiling_requests_wait_even_after_a_restart(cluster, provider, caplog):
    provider.respond = bill
    ceiling = PRICED | {"BUTFOR_MAX_DAILY_COST": str(20 * CALL_COST)}
    service = cluster.serve("all", "--model", "openai/m", **ceiling)
    assert not butfor.identify(documents(30), **DIRECT).complete
    assert "max_daily_cost $0.08" in caplog.text
    service.restart()
    wait_until(lambda: "is paused" in service.log.rpartition("is starting")[2])
    assert 5 < provider.count <= 20
    service.environment |= {"BUTFOR_MAX_DAILY_COST": "1"}
    service.restart()
    assert butfor.identify(documents(30), **DIRECT).complete


def test_a_long_text_is_on_the_broker_once_and_models_see_it_whole(cluster, provider, broker):
    for name in ("all", "model-gateway"):
        cluster.start(name, "--model", "openai/m")
    for service in cluster.services:
        service.wait_ready()
    long = long_document(499_000, events=12)
    result = butfor.identify([long], **DIRECT)
    assert result.metrics.decided == 66
    assert all(long["text"] in seen.prompt for seen in provider.calls)
    # The document, its graph's opening, and the text that the pairs point to.
    assert broker.bytes_under(cluster.prefix) < 3 * 499_000
