"""A sweep during which everything that can be killed is. The benchmarks run it at full size."""

import asyncio
import sqlite3
import subprocess
import time
from collections import Counter
from contextlib import closing

from butfor.serving.services import SERVICES
from butfor_shared.runtime.kafka.catalogue import all_topics
from tests.fakes.provider import by_prompt
from tests.support import BUTFOR, documents, read_lines, wait_until, write_lines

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
        command = subprocess.Popen(
            [*BUTFOR, *arguments, "--out", cluster.folder / "run"], stdout=subprocess.DEVNULL
        )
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

        steps = {f"kill -9 {name}": lambda s=s: _restart(s) for name, s in sorted(services.items())}
        steps = {
            "kill -9 pair-finder": steps["kill -9 pair-finder"],
            "garbage": self._litter,
        } | steps
        steps |= {"replicas join": join, "broker restart": self._bounce, "replicas leave": leave}
        try:
            for number, (name, step) in enumerate(steps.items(), start=1):
                self._during(name, step, self.calls * number // (len(steps) + 1))
            self.allowed = float("inf")
            assert command.wait(600) == 0
        finally:
            command.kill()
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
        self.repeats["all"] = self.asked.total() - self.calls
        with closing(sqlite3.connect(self.cluster.folder / "ledger/ledger.sqlite")) as ledger:
            count = "SELECT count(*) FROM verdicts"
            wait_until(lambda: ledger.execute(count).fetchone() == (self.pairs,))


def _restart(service):
    service.kill()
    service.start()
    service.wait_ready()
