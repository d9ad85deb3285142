"""Scaling out, a very slow provider, and large documents, on a real broker."""

import json
import os
import re
import subprocess
import time
from contextlib import contextmanager
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median

from benchmarks.tools import after, measure
from tests.cluster import Cluster
from tests.fakes.provider import FakeProvider, by_prompt
from tests.kafka.long_texts import long_document
from tests.support import BUTFOR, ROOT, document, documents, free_port, wait_until, write_lines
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


def bytes_a_pair(broker):
    with cluster_on(broker, "large", by_prompt) as (cluster, _):
        cluster.serve("all", "--model", "openai/m")
        measure(sweep([long_document(499_000, events=100)]), cluster.environment)
        size = broker.bytes_under(cluster.prefix) / 4950
    yield "On the broker for a pair, of 499,000 characters with 100 events", f"{size / 1000:.1f} KB"


def long_report(words):
    text = "\n\n".join(file.read_text() for file in sorted((ROOT / "examples/reports").iterdir()))
    return {"id": "long", "text": " ".join(islice(cycle(text.split(" ")), words))}


def waits(cluster, small, large):
    """Each small document's time to its graph: five alone, then others while `large` is in."""
    topic, numbers = f"{cluster.prefix}graphs", count()
    command = ["kcat", "-C", "-u", "-q", "-b", cluster.address, "-t", topic, "-f", "%k\\n"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as graphs:
        seen = set()

        def time_one():
            record, start = small(next(numbers)), time.monotonic()
            cluster.kcat("documents", "-P", input=json.dumps(record).encode())
            while record["id"] not in seen:
                seen.add(graphs.stdout.readline().strip())
            return time.monotonic() - start

        alone, beside = [time_one() for _ in range(6)][1:], []
        cluster.kcat("documents", "-P", input=json.dumps(large).encode())
        while large["id"] not in seen:
            beside.append(time_one())
        graphs.kill()
    return f"{median(alone):.1f} s alone; meanwhile at most {max(beside):.1f} s, of {len(beside)}"


def small_beside_large(broker):
    def raw(number):
        text = f"Site {number} was down for an hour. The root cause was that its disk filled up."
        return {"id": f"small-{number}", "text": text}

    def given(number):
        return document(f"small-{number}", f"Report {number}: the storm cut the power.")

    with cluster_on(broker, "raw", None) as (cluster, _):
        cluster.serve("all", BUTFOR_METHOD="")
        yield "Beside a report of 10,000 words", waits(cluster, raw, long_report(10_000))
    with cluster_on(broker, "given", after(0.25)) as (cluster, _):
        cluster.serve("all", "--model", "openai/m", "--concurrency", "32")
        yield "Beside 4,950 pairs for one model", waits(cluster, given, long_document(80_000, 100))


def run():
    with running_broker() as broker:
        for part in (scaling, slow_provider, bytes_a_pair, small_beside_large):
            yield from part(broker)
