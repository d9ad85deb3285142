"""A real broker, and butfor's services on it, for the benchmarks on Kafka."""

import os
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.tools import Missing, cpu_of, program
from tests.cluster import Cluster
from tests.fakes.provider import FakeProvider
from tests.support import BUTFOR, free_port, write_lines
from tools.kafka import JARS, Broker


@contextmanager
def running_broker():
    program("java")
    if not any(JARS.glob("*.jar")):
        raise Missing("Kafka; run `make kafka-jars`")
    broker = Broker(Path("kafka").resolve(), free_port(), free_port())
    broker.start()
    try:
        yield broker
    finally:
        broker.process.kill()
        broker.process.wait()


@contextmanager
def cluster_on(broker, name, respond):
    """Gives a cluster with no services yet, and the fake provider that they will call."""
    Path(name).mkdir()
    with FakeProvider(respond, keep=False) as provider:
        os.environ |= provider.environment()
        cluster = Cluster(broker.address, Path(name).resolve(), partitions=12)
        try:
            yield cluster, provider
        finally:
            for service in cluster.services:
                service.kill()


def wait_ready(cluster):
    for service in cluster.services:
        service.wait_ready()


def cpu_of_services(cluster):
    return sum(cpu_of(service.process) for service in cluster.services)


def sweep(records, model="openai/m"):
    """The command that asks a model directly about each of these documents' pairs."""
    source = write_lines(f"in-{time.monotonic_ns()}.jsonl", records)
    return [*BUTFOR, "identify", source, "--model", model, "--method", "direct"]
