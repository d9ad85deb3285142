"""Time and memory from 20,000 to 200,000 labelled pairs, with the report and a resume."""

from itertools import combinations
from pathlib import Path

from benchmarks.tools import measure, passages
from tests.fakes.provider import FakeProvider
from tests.support import BUTFOR, write_lines


def labelled(count):
    for record in passages(count // 10, events=5):
        ends = combinations([event["id"] for event in record["events"]], 2)
        yield record | {"pairs": [{"a": a, "b": b, "causal": a == "e1"} for a, b in ends]}


def run():
    costs = {}
    for pairs in (20_000, 200_000):
        source = write_lines("in.jsonl", labelled(pairs))
        flags = ["--model", "openai/m", "--method", "direct", "--concurrency", 64, "--out", pairs]
        with FakeProvider(keep=False) as provider:
            both = [
                measure([*BUTFOR, "identify", source, *flags], provider.environment()) for _ in "12"
            ]
        assert provider.count == pairs
        costs[pairs] = sum(c.wall for c in both) / pairs, max(c.megabytes for c in both)
    (few_time, few_memory), (time, memory) = costs.values()
    yield "Time per pair, 200,000 against 20,000", f"{time / few_time:.2f}x"
    yield "Peak memory", f"{memory / few_memory:.2f}x ({few_memory:.0f} MB, {memory:.0f} MB)"
    yield (
        "report.html of 200,000 verdicts",
        f"{Path('200000/report.html').stat().st_size / 1e6:.1f} MB",
    )
