"""Scaling out, a very slow provider, and large documents, on a real broker."""

import json
import os
import re
import subprocess
import time
from itertools import count
from math import comb
from statistics import median

from benchmarks.clusters import cluster_on, running_broker, sweep, wait_ready
from benchmarks.tools import after, long_report, measure, program, size
from butfor.serving.services import SERVICES
from tests.fakes.provider import by_prompt
from tests.kafka.long_texts import long_document
from tests.support import document, documents, wait_until

ALL_BUT_GATEWAY = [name for name in SERVICES if name != "model-gateway"]
CALLS = size(1000, 20)
"""What a gateway gets, of calls that take a second."""
EVENTS = size(100, 10)
PAIRS = comb(EVENTS, 2)
WORDS = size(10_000, 1000)


def calls_a_second(broker, gateways):
    """From a sweep's first call to its last, so its uneven end counts."""
    times = []

    def respond(seen):
        times.append(seen.at)
        return after(1)(seen)

    with cluster_on(broker, f"{gateways}-gateways", respond) as (cluster, _):
        for name in [*ALL_BUT_GATEWAY, *["model-gateway"] * gateways]:
            cluster.start(name, "--model", "openai/m", "--concurrency", "32")
        wait_ready(cluster)
        time.sleep(3)  # For the gateways to share out the partitions.
        measure(sweep(documents(CALLS * gateways)), cluster.environment)
    return len(times) / (times[-1] - times[0] + 1)


def scaling(broker):
    one, four = calls_a_second(broker, 1), calls_a_second(broker, 4)
    yield "Throughput of four gateways against one", f"{four / one:.2f}x"


def slow_provider(broker):
    def respond(seen):
        return after(60 if seen.model == "slow" else 0.1)(seen)

    with cluster_on(broker, "slow", respond) as (cluster, provider):
        for name in ALL_BUT_GATEWAY:
            cluster.start(name)
        service = cluster.start("model-gateway", "--model", "openai/m", "--model", "openai/slow")
        wait_ready(cluster)
        alone = measure(sweep(documents(3 * CALLS)), cluster.environment).wall

        def rebalances():
            return re.findall(r"butfor_rebalances_total\{.*", service.get("/metrics"))

        before, calls = rebalances(), provider.count
        with subprocess.Popen(
            sweep(documents(15 * CALLS), "openai/slow"),
            env=os.environ | cluster.environment,
            stderr=subprocess.DEVNULL,
        ) as slow:
            wait_until(lambda: provider.count > calls + 1, 120)
            beside = measure(sweep(documents(3 * CALLS + 1)), cluster.environment).wall
            slow.kill()
        assert before
        yield "Rebalances while calls take 60 s", str(int(rebalances() != before))
        yield "Time of another model's sweep meanwhile", f"{beside / alone:.2f}x"


def bytes_a_pair(broker):
    with cluster_on(broker, "large", by_prompt) as (cluster, _):
        cluster.serve("all", "--model", "openai/m")
        measure(sweep([long_document(499_000, events=EVENTS)]), cluster.environment)
        kilobytes = broker.bytes_under(cluster.prefix) / PAIRS / 1000
    name = f"On the broker for a pair, of 499,000 characters with {EVENTS} events"
    yield name, f"{kilobytes:.1f} KB"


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
        large = {"id": "long", "text": long_report(WORDS)}
        yield f"Beside a report of {WORDS:,} words", waits(cluster, raw, large)
    with cluster_on(broker, "given", after(0.25)) as (cluster, _):
        cluster.serve("all", "--model", "openai/m", "--concurrency", "32")
        large = long_document(80_000, EVENTS)
        yield f"Beside {PAIRS:,} pairs for one model", waits(cluster, given, large)


def run():
    program("kcat")
    with running_broker() as broker:
        for part in (scaling, slow_provider, bytes_a_pair, small_beside_large):
            yield from part(broker)
