"""CPU per model call beside other harnesses, on one fake provider: 50 ms, 256 calls in flight."""

import sys
from math import comb
from pathlib import Path
from statistics import median

from benchmarks.kafka import cluster_on, running_broker, sweep
from benchmarks.tools import after, cpu_of, measure, passages
from butfor.serving.services import SERVICES
from tests.fakes.provider import FakeProvider
from tests.support import BUTFOR, ROOT, write_lines

PEERS = ROOT / "benchmarks/peers"
PEER_PYTHON = ROOT / ".tools/peers/bin/python"
OFFLINE = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "DO_NOT_TRACK": "1"}
FEW, MANY, ROUNDS = 200, 10_200, 5


def butfor(url, source):
    out = f"run-{len(list(Path().glob('run-*')))}"
    flags = ["--model", "openai/m", "--method", "direct", "--concurrency", 256, "--out", out]
    return [*BUTFOR, "identify", source, *flags]


def peer(script, python=PEER_PYTHON):
    return lambda url, source: [python, PEERS / script, url, source]


def per_call(command, events=2):
    """CPU milliseconds a call, from two sizes, and seconds to the smaller run's first call."""
    cpu = {}
    for count in (MANY, FEW):
        with FakeProvider(keep=False) as provider:
            times, respond = [], after(0.05)
            provider.respond = lambda seen, t=times, r=respond: t.append(seen.at) or r(seen)
            source = write_lines("in.jsonl", passages(count // comb(events, 2), events))
            cost = measure(command(provider.url, source), provider.environment() | OFFLINE)
        assert provider.count == count
        cpu[count] = cost.cpu
    return 1000 * (cpu[MANY] - cpu[FEW]) / (MANY - FEW), times[0] - cost.started


def on_kafka(calls=20_000):
    with running_broker() as broker, cluster_on(broker, "cpu", after(0.05)) as (cluster, _):
        for name in SERVICES:
            cluster.start(name, "--model", "openai/m", "--concurrency", "256")
        processes = [service.wait_ready().process for service in cluster.services]
        before = sum(map(cpu_of, processes))
        command = measure(sweep(passages(calls)), cluster.environment).cpu
        return 1000 * (sum(map(cpu_of, processes)) - before) / calls, 1000 * command / calls


def run():
    clients = {
        "lm-eval": lambda: per_call(peer("with_lm_eval.py")),
        "butfor, ten pairs a document": lambda: per_call(butfor, events=5),
        "butfor, one pair a document": lambda: per_call(butfor),
        "bare aiohttp": lambda: per_call(peer("bare.py", sys.executable)),
    }
    # The clients take turns, so that a slow spell of the machine falls on all of them.
    rounds = [{name: time() for name, time in clients.items()} for _ in range(ROUNDS)]
    cpu, wait = ({name: median(r[name][i] for r in rounds) for name in clients} for i in (0, 1))
    cpu["Inspect"], wait["Inspect"] = per_call(peer("with_inspect.py"))
    cpu["butfor's services on Kafka"], cpu["butfor's command on Kafka"] = on_kafka()
    for name, cost in cpu.items():
        ratios = f"{cost / cpu['lm-eval']:.2f}x lm-eval, {cost / cpu['Inspect']:.3f}x Inspect"
        yield f"CPU per call: {name}", f"{ratios} ({cost:.2f} ms)"
    for name, took in wait.items():
        yield f"Start to first call: {name}", f"{took / wait['lm-eval']:.2f}x ({took:.2f} s)"
