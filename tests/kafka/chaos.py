"""A sweep during which everything that can be killed is. The benchmarks run it at full size."""

import asyncio
import json
import re
import resource
import sqlite3
import subprocess
import time
from collections import Counter
from contextlib import closing

from butfor.serving.services import SERVICES
from butfor_shared.runtime.kafka.catalogue import all_topics
from tests.cluster import WITHOUT_ENCODER
from tests.fakes.provider import by_prompt
from tests.support import BUTFOR, cli, documents, read_lines, wait_until, write_lines

MODEL = ["--model", "openai/m"]
CONCURRENCY = 16
GARBAGE = b'\xff\x00 not JSON\n{"kind": "evidence"}\n{"schema_version": 99}\n[]'


class Chaos:
    """The provider answers only as many calls as it has been allowed, so no step is missed."""

    def __init__(self, cluster, broker, provider, pairs):
        self.cluster, self.broker, self.provider, self.pairs = cluster, broker, provider, pairs
        self.calls, self.allowed, self.asked, self.repeats = 2 * pairs, 0, Counter(), {}
        provider.keep, provider.respond = False, self._respond

    def run(self):
        cluster = self.cluster
        behind = {"BUTFOR_KAFKA_MOST_BEHIND": str(max(50, self.pairs // 40))}
        flags = [*MODEL, "--concurrency", str(CONCURRENCY)]
        services = {name: cluster.start(name, *flags, **behind) for name in SERVICES}
        for service in services.values():
            service.wait_ready()
        source = write_lines(cluster.folder / "in.jsonl", documents(self.pairs // 10, events=5))
        arguments = ["identify", source, *MODEL, "--method", "potential-outcomes"]
        self.arguments = [*BUTFOR, *arguments, "--out", cluster.folder / "run"]
        self._submit()
        extra = []

        def join():
            names = ("model-gateway", "decision-aggregator", "prompt-renderer", "factual-sampler")
            extra.extend(cluster.start(name, *flags, **behind) for name in names)
            for service in extra:
                service.wait_ready()

        def leave():
            for service in extra:
                service.process.terminate()
            assert [service.process.wait(180) for service in extra] == [0] * len(extra)

        steps = {
            "kill -9 pair-finder": services["pair-finder"].restart,
            "garbage": self._litter,
            **{f"kill -9 {name}": service.restart for name, service in sorted(services.items())},
            "no encoder, cancel and resubmit": self._resubmit_beside_a_broken_replica,
            "the command's disk fills": self._fill_disk,
            "replicas join": join,
            "broker restart": self._bounce,
            "replicas leave": leave,
        }
        try:
            for number, (name, step) in enumerate(steps.items(), start=1):
                self._during(name, step, self.calls * number // (len(steps) + 1))
            self.allowed = float("inf")
            self._ends_with(0, "")
        finally:
            self.command.kill()
        assert all(service.process.poll() is None for service in services.values())
        self._check()
        return self.repeats

    async def _respond(self, seen):
        self.asked[hash(seen.prompt)] += 1
        while len(self.asked) > self.allowed:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        await asyncio.sleep(0.02)
        return by_prompt(seen)

    def _during(self, name, step, until):
        """Strikes while calls are flowing, and counts the repeats up to the next step."""
        before, start = self.asked.total() - len(self.asked), len(self.asked)
        self.allowed = until
        wait_until(lambda: len(self.asked) > start + (until - start) // 8, 300)
        if name == "replicas leave":
            self.allowed = float("inf")
        step()
        wait_until(lambda: len(self.asked) >= until, 300)
        self.repeats[name] = self.asked.total() - len(self.asked) - before

    def _litter(self):
        for topic in all_topics(("openai/m",)):
            self.cluster.kcat(topic, "-P", "-k", "junk", input=GARBAGE)

    def _submit(self):
        with (self.cluster.folder / "command.log").open("w") as log:
            self.command = subprocess.Popen(self.arguments, stdout=subprocess.DEVNULL, stderr=log)

    def _said(self):
        return (self.cluster.folder / "command.log").read_text()

    def _ends_with(self, status, reason):
        ended, said = self.command.wait(600), self._said()
        gives_reason = bool(re.search(reason, said))
        assert (ended, gives_reason, "Traceback" in said) == (status, True, False), said

    def _resubmit_beside_a_broken_replica(self):
        """The documents are sent again, so a replica that took any would fail them."""
        self.broken = self.cluster.start("pair-finder", **WITHOUT_ENCODER).wait_unready()
        assert cli("kafka", "cancel", self.cluster.folder / "run").returncode == 0
        self._ends_with(3, "The sweep was cancelled")
        self._submit()
        wait_until(lambda: "is on Kafka" in self._said() or self.command.poll() is not None, 300)

    def _fill_disk(self):
        """No file can grow past its first page. The log is shorter than that.

        The error names the store if rows still wait for it, and otherwise the first result file.
        """
        resource.prlimit(self.command.pid, resource.RLIMIT_FSIZE, (4096, 4096))
        self.allowed += 4 * CONCURRENCY
        self._ends_with(3, r"(store|verdicts\.jsonl) can't be written")
        self._submit()

    def _bounce(self):
        self.broker.process.kill()
        self.broker.process.wait()
        time.sleep(1)
        self.broker.start()

    def _check(self):
        verdicts = read_lines(self.cluster.folder / "run/verdicts.jsonl")
        pairs = {(v["document"], v["a"], v["b"]) for v in verdicts if v["status"] == "decided"}
        assert len(verdicts) == len(pairs) == self.pairs
        assert len(self.asked) == self.calls
        assert "partitions assigned" not in self.broken.log
        graphs = read_lines(self.cluster.folder / "run/graphs.jsonl")
        assert [graph["id"] for graph in graphs] == [f"d{n}" for n in range(self.pairs // 10)]
        links = {link["verdict"] for graph in graphs for link in graph["links"]}
        assert links == {verdict["id"] for verdict in verdicts if verdict["causal"]}
        # However often a finished graph is delivered, it is the same one.
        records = [json.loads(r) for r in self.cluster.records("graphs") if b'"status":"d' in r]
        assert len({json.dumps(graph | {"attempt": 0}) for graph in records}) == len(graphs)
        self.repeats["all"] = self.asked.total() - self.calls
        with closing(sqlite3.connect(self.cluster.folder / "ledger/ledger.sqlite")) as ledger:
            # The garbage among the documents has a failed graph.
            counts = """SELECT count(*) FROM verdicts
                UNION ALL SELECT count(*) FROM graphs WHERE status != 'failed'"""
            wait_until(lambda: [*ledger.execute(counts)] == [(self.pairs,), (len(graphs),)])
