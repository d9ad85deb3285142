import asyncio
import json
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import butfor
from tests.fakes.provider import by_prompt, error
from tests.support import BUTFOR, ROOT, cli, documents, read_lines, wait_until, write_lines

DIRECT = ["--model", "openai/m", "--method", "direct", "--out", "run"]


def slowly(seconds):
    async def respond(seen):
        await asyncio.sleep(seconds)
        return by_prompt(seen)

    return respond


def test_both_transports_give_the_same_verdicts_and_metrics(cluster, data, monkeypatch, kcat):
    models = ["--model", "openai/a", "--model", "anthropic/b"]
    service = cluster.serve("all", *models)
    command = ["audit", "text-length", "--data", data, "--limit", 60, *models]
    command += ["--method", "direct", "--method", "two-way", "--method", "potential-outcomes"]
    remote = cli(*command, "--out", "remote")
    monkeypatch.delenv("BUTFOR_KAFKA")
    assert (remote.returncode, cli(*command, "--out", "local").returncode) == (0, 0)
    assert f"the broker {cluster.address}" in remote.stderr
    for name in ("verdicts.jsonl", "metrics.json"):
        assert Path("remote", name).read_text() == Path("local", name).read_text()
    assessed = json.loads(wait_until(lambda: cluster.records("assessments"))[-1])
    assert (
        assessed["assessments"] == json.loads(Path("local/metrics.json").read_text())["assessments"]
    )
    assert service.get("/healthz") == service.get("/readyz") == "ok\n"
    assert 'butfor_messages_total{topic="items"} 60.0' in service.get("/metrics")
    assert {json.loads(line)["service"] for line in service.log.splitlines()} == {"all"}


def test_a_sweep_outlives_its_command_and_a_drain_repeats_no_call(cluster, provider):
    provider.respond = slowly(0.1)
    service = cluster.serve("all", "--model", "openai/m", "--concurrency", "4")
    command = ["identify", write_lines("in.jsonl", documents(200)), *DIRECT]
    with subprocess.Popen([*BUTFOR, *command]) as process:
        wait_until(lambda: provider.count > 20)
        process.kill()
    service.process.send_signal(signal.SIGTERM)
    assert (service.process.wait(60), provider.count < 200) == (0, True)
    service.start()
    wait_until(lambda: provider.count == 200)
    assert cli(*command).returncode == cli(*command, "--out", "elsewhere").returncode == 0
    assert read_lines("run/verdicts.jsonl") == read_lines("elsewhere/verdicts.jsonl")
    assert len(read_lines("run/verdicts.jsonl")) == provider.count == 200


def test_cancelling_stops_the_spending_and_the_command_takes_it_up_again(cluster, provider):
    provider.respond = slowly(0.2)
    cluster.serve("all", "--model", "openai/m", "--concurrency", "2")
    command = ["identify", write_lines("in.jsonl", documents(20, events=8)), *DIRECT]
    with subprocess.Popen([*BUTFOR, *command]) as process:
        wait_until(lambda: provider.count > 3)
        assert cli("kafka", "cancel", "run").returncode == 0
    assert process.returncode == 3
    assert "cancelled" in cli("kafka", "sweeps").stdout
    with closing(sqlite3.connect("ledger/ledger.sqlite")) as ledger:
        wait_until(lambda: ledger.execute("SELECT count(*) FROM graphs").fetchone() == (20,))
    assert provider.count < 280
    provider.respond = by_prompt
    assert cli(*command).returncode == 0
    assert {verdict["status"] for verdict in read_lines("run/verdicts.jsonl")} == {"decided"}
    assert provider.count == 560


def test_sweeps_do_not_mix_and_a_stuck_model_holds_up_no_other(cluster, provider):
    released = []

    async def respond(seen):
        while seen.model == "stuck" and not released:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        return by_prompt(seen)

    provider.respond = respond
    models = ["--model", "openai/stuck", "--model", "openai/m"]
    cluster.serve("all", *models, BUTFOR_KAFKA_MOST_BEHIND="100")
    with ThreadPoolExecutor() as pool:
        stuck = pool.submit(butfor.identify, documents(600), model="openai/stuck", method="direct")
        try:
            wait_until(lambda: provider.count)
            quick = butfor.identify(documents(500), model="openai/m", method="direct")
            taken = cluster.services[0].get("/metrics").split('total{topic="evidence"} ')[1].split()
        finally:
            released.append(True)
        assert (quick.metrics.decided, stuck.result().metrics.decided) == (500, 600)
    # The model's queue may fill while as many items again are on their way to it.
    assert float(taken[0]) <= 2 * 500 + 2 * 100


def test_a_model_that_no_gateway_serves_is_named(cluster):
    command = ["identify", write_lines("in.jsonl", documents(1)), *DIRECT]
    assert "no gateway" in cli(*command).stderr
    cluster.serve("model-gateway", "--model", "openai/other")
    done = cli(*command)
    assert (done.returncode, "no gateway serves openai/m" in done.stderr) == (2, True)


def test_a_refused_key_pauses_the_sweep_and_reaches_no_topic(cluster, provider, kcat):
    provider.respond = lambda seen: error(401, f"Bad key: {seen.headers['Authorization']}")
    service = cluster.serve("all", "--model", "openai/m", BUTFOR_DEBUG="1")
    command = ["identify", write_lines("in.jsonl", documents(30)), *DIRECT]
    done = cli(*command)
    assert (done.returncode, "the key was refused" in done.stderr, provider.count) == (3, True, 1)
    provider.respond = lambda s: by_prompt(s) if s.number > 1 else error(400, str(s.headers))
    assert [cli(*command).returncode for _ in range(2)] == [3, 0]
    topics = ("control", "replies.factual", "evidence", "verdicts")
    published = b"".join(record for topic in topics for record in cluster.records(topic)).decode()
    assert "[key]" in published
    assert "0123456789" not in published + service.log + done.stderr


def test_the_example_consumer_prints_each_graph_once(cluster, kcat):
    cluster.serve("all", "--model", "openai/m")
    result = butfor.identify([*documents(5), documents(9, 1)[8]], model="openai/m", method="direct")
    first = json.loads(cluster.records("graphs")[0])
    late = "\n".join(
        json.dumps(first | {"status": s}, separators=(",", ":")) for s in ("decided", "failed")
    )
    cluster.kcat(
        "graphs", "-P", "-k", first["id"], "-X", "partitioner=murmur2", input=late.encode()
    )
    arguments = [
        ROOT / "examples/consumer.py",
        cluster.address,
        result.metrics.sweep,
        cluster.prefix,
    ]
    printed = subprocess.check_output([sys.executable, *arguments], text=True, timeout=60)
    for graph, line in zip(result.graphs, sorted(printed.splitlines()), strict=True):
        told = f"step000 | {graph.quotes['e1']}" if graph.root_causes else graph.note
        assert line == f"{graph.id}: {told}"
    assert {bool(graph.root_causes) for graph in result.graphs} == {True, False}
