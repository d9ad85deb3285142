"""CPU per model call beside other harnesses, on one fake provider: 50 ms, 256 calls in flight."""

import sys
from collections.abc import Callable
from math import comb
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.tools import Missing, after, labelled_passages, measure, passages, size
from tests.fakes.provider import FakeProvider
from tests.support import BUTFOR, ROOT, write_lines

PEERS = ROOT / "benchmarks/peers"
PEER_PYTHON = ROOT / ".tools/peers/bin/python"
OFFLINE = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "DO_NOT_TRACK": "1"}
FEW, MANY, ROUNDS = size((200, 10_200, 3), (10, 510, 1))
MANY_FOR_INSPECT = size(1200, 60)
"""It takes many times as long as the others, so it gets fewer calls, and one round."""


class Client(NamedTuple):
    command: Callable
    """Takes the provider's address, the input file and a folder for results."""
    events: int = 2
    """In each document. Every two of them take a call."""
    documents: Callable = passages


def butfor(job):
    flags = ["--model", "openai/m", "--method", "direct", "--concurrency", 256]
    return lambda url, source, out: [*BUTFOR, job, source, *flags, "--out", out]


def peer(script, python=PEER_PYTHON):
    return lambda url, source, out: [python, PEERS / script, url, source]


CLIENTS = {
    "lm-eval": Client(peer("with_lm_eval.py")),
    "`identify`, ten pairs a document": Client(butfor("identify"), events=5),
    "`identify`, one pair a document": Client(butfor("identify")),
    "`audit`, one pair a document": Client(butfor("audit"), documents=labelled_passages),
    "bare aiohttp": Client(peer("bare.py", sys.executable)),
}


def cpu_for(client, calls):
    documents = client.documents(calls // comb(client.events, 2), client.events)
    source = write_lines("in.jsonl", documents)
    with FakeProvider(after(0.05), keep=False) as provider, TemporaryDirectory(dir=".") as out:
        cost = measure(client.command(provider.url, source, out), provider.environment() | OFFLINE)
    assert provider.count == calls
    return cost.cpu


def milliseconds_a_call(client, many=MANY):
    """The difference between two sizes, which leaves starting up out."""
    return 1000 * (cpu_for(client, many) - cpu_for(client, FEW)) / (many - FEW)


def run():
    if not PEER_PYTHON.exists():
        raise Missing("lm-eval and Inspect, which `make bench` installs")
    # Not counted: they fill the disk's cache, which would make the first size look dear.
    inspect = Client(peer("with_inspect.py"))
    for client in (CLIENTS["lm-eval"], inspect):
        cpu_for(client, 10)
    # The clients take turns, so that a slow spell of the machine falls on all of them.
    rounds = [
        {name: milliseconds_a_call(client) for name, client in CLIENTS.items()}
        for _ in range(ROUNDS)
    ]
    costs = {name: median(each[name] for each in rounds) for name in CLIENTS}
    costs["Inspect"] = milliseconds_a_call(inspect, MANY_FOR_INSPECT)
    for name, cost in costs.items():
        yield f"CPU per call: {name}", f"{cost / costs['lm-eval']:.2f}x lm-eval's ({cost:.2f} ms)"
