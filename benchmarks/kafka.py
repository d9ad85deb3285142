"""Scaling out, and a very slow provider, on a real broker."""

import os
import re
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.tools import after, measure
from tests.cluster import Cluster
from tests.fakes.provider import FakeProvider
from tests.support import BUTFOR, documents, free_port, wait_until, write_lines
from tools.kafka import Broker

OTHERS = [
    "pair-finder",
    "prompt-renderer",
    "factual-sampler",
    "decision-aggregator",
    "graph-builder",
    "metrics",
]


@contextmanager
def running_broker():
    broker = Broker(Path("kafka").resolve(), free_port(), free_port())
    broker.start()
    try:
        yield broker
    finally:
        broker.process.kill()


@contextmanager
def cluster_on(broker, name, respond):
    Path(name).mkdir()
    with FakeProvider(respond, keep=False) as provider:
        os.environ |= provider.environment()
        cluster = Cluster(broker.address, Path(name).resolve(), partitions=12)
        try:
            yield cluster, provider
        finally:
            for service in cluster.services:
                service.kill()


def sweep(records, model="openai/m"):
    source = write_lines(f"in-{time.monotonic_ns()}.jsonl", records)
    return [*BUTFOR, "identify", source, "--model", model, "--method", "direct"]


def scaling(broker):
    """Throughput runs from a sweep's first call to its last, so its uneven end counts."""
    rates = []
    for replicas in (1, 4):
        times = []
        with cluster_on(
            broker, f"{replicas}", lambda s, t=times: t.append(s.at) or after(1)(s)
        ) as (cluster, _):
            flags = ["--model", "openai/m", "--concurrency", "32"]
            for name in [*OTHERS, *["model-gateway"] * replicas]:
                cluster.start(name, *flags)
            for service in cluster.services:
                service.wait_ready()
            time.sleep(3)
            measure(sweep(documents(1000 * replicas)), cluster.environment)
        rates.append(len(times) / (times[-1] - times[0] + 1))
    yield "Throughput of four gateways against one", f"{rates[1] / rates[0]:.2f}x"


def slow_provider(broker):
    respond = lambda seen: after(60 if seen.model == "slow" else 0.1)(seen)  # noqa: E731
    with cluster_on(broker, "slow", respond) as (cluster, provider):
        for name in OTHERS:
            cluster.start(name)
        service = cluster.start("model-gateway", "--model", "openai/m", "--model", "openai/slow")
        for each in cluster.services:
            each.wait_ready()
        alone = measure(sweep(documents(3000)), cluster.environment).wall

        def rebalances():
            return re.findall(r"butfor_rebalances_total\{.*", service.get("/metrics"))

        before, calls = rebalances(), provider.count
        with subprocess.Popen(
            sweep(documents(15_000), "openai/slow"),
            env=os.environ | cluster.environment,
            stderr=subprocess.DEVNULL,
        ) as slow:
            wait_until(lambda: provider.count > calls + 1, 120)
            beside = measure(sweep(documents(3001)), cluster.environment).wall
            slow.kill()
        assert before
        yield "Rebalances while calls take 60 s", str(int(rebalances() != before))
        yield "Time of another model's sweep meanwhile", f"{beside / alone:.2f}x"


def run():
    with running_broker() as broker:
        for part in (scaling, slow_provider):
            yield from part(broker)
