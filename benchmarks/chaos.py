"""The chaos test at full size: 20,000 pairs and 40,000 calls."""

import os

from benchmarks.kafka import cluster_on, running_broker
from tests.kafka.chaos import Chaos


def run():
    with running_broker() as broker, cluster_on(broker, "chaos", None) as (cluster, provider):
        os.environ |= cluster.environment
        try:
            repeats = Chaos(cluster, broker, provider, pairs=20_000).run()
        finally:
            for name in cluster.environment:
                del os.environ[name]
    yield "Calls repeated", ", ".join(f"{step} {count}" for step, count in repeats.items())
