"""The chaos test at full size: 20,000 pairs and 40,000 calls."""

import os

from benchmarks.clusters import cluster_on, running_broker
from benchmarks.tools import program, size
from tests.kafka.chaos import Chaos


def run():
    program("kcat")
    with running_broker() as broker, cluster_on(broker, "chaos", None) as (cluster, provider):
        os.environ |= cluster.environment
        repeats = Chaos(cluster, broker, provider, pairs=size(20_000, 600)).run()
    yield "Calls repeated", ", ".join(f"{step} {count}" for step, count in repeats.items())
