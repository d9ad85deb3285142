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
FEW = 200


def butfor(url, source):
    out = f"run-{len(list(Path().glob('run-*')))}"
    flags = ["--model", "openai/m", "--method", "direct", "--concurrency", 256, "--out", out]
    return [*BUTFOR, "identify", source, *flags]


def peer(script, python=PEER_PYTHON):
    return lambda url, source: [python, PEERS / script, url, source]


def per_call(command, many, repeats=3, events=2):
    """CPU milliseconds a call, from two sizes, and seconds to the first call."""
    costs, waits = [], []
    for _ in range(repeats):
        cpu = {}
        for count in (many, FEW):
            with FakeProvider(keep=False) as provider:
                times, respond = [], after(0.05)
                provider.respond = lambda seen, t=times, r=respond: t.append(seen.at) or r(seen)
                source = write_lines("in.jsonl", passages(count // comb(events, 2), events))
                cost = measure(command(provider.url, source), provider.environment() | OFFLINE)
            assert provider.count == count
            cpu[count] = cost.cpu
        costs.append(1000 * (cpu[many] - cpu[FEW]) / (many - FEW))
        waits.append(times[0] - cost.started)
    return median(costs), median(waits)


def on_kafka(calls=20_000):
    with running_broker() as broker, cluster_on(broker, "cpu", after(0.05)) as (cluster, _):
        for name in SERVICES:
            cluster.start(name, "--model", "openai/m", "--concurrency", "256")
        processes = [service.wait_ready().process for service in cluster.services]
        before = sum(map(cpu_of, processes))
        measure(sweep(passages(calls)), cluster.environment)
        return 1000 * (sum(map(cpu_of, processes)) - before) / calls


def run():
    ours, our_wait = per_call(butfor, 6200)
    lm_eval, its_wait = per_call(peer("with_lm_eval.py"), 6200)
    floor, _ = per_call(peer("bare.py", sys.executable), 6200)
    inspect, _ = per_call(peer("with_inspect.py"), 1000, repeats=1)
    for name, cost in (("lm-eval", lm_eval), ("Inspect", inspect), ("bare aiohttp", floor)):
        yield f"CPU per call, against {name}", f"{ours / cost:.3f}x ({ours:.2f} ms, {cost:.2f} ms)"
    waits = f"{our_wait / its_wait:.2f}x ({our_wait:.2f} s, {its_wait:.2f} s)"
    yield "Start to first call, against lm-eval", waits
    services = on_kafka()
    yield "On Kafka, all services against lm-eval", f"{services / lm_eval:.1f}x ({services:.2f} ms)"
