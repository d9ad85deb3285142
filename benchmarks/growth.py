"""CPU and memory from 6,000 to 60,000 labelled pairs, ten a document, with a resume."""

from pathlib import Path

from benchmarks.tools import labelled_passages, measure, size
from tests.fakes.provider import FakeProvider
from tests.support import BUTFOR, write_lines

FEW, MANY = size((6000, 60_000), (500, 1500))
JUST_STARTING = 10


def cost_of(job, pairs):
    """CPU for a run and then the same command again, and their peak memory."""
    source = write_lines("in.jsonl", labelled_passages(pairs // 10, events=5))
    flags = ["--model", "openai/m", "--method", "direct", "--concurrency", 64]
    command = [*BUTFOR, job, source, *flags, "--out", f"{job}-{pairs}"]
    with FakeProvider(keep=False) as provider:
        costs = [measure(command, provider.environment()) for _ in range(2)]
    assert provider.count == pairs
    return sum(cost.cpu for cost in costs), max(cost.megabytes for cost in costs)


def run(job="identify"):
    """`growth:audit` runs the same pairs as an audit, which has no graphs."""
    starting, _ = cost_of(job, JUST_STARTING)
    (few_cpu, few_memory), (cpu, memory) = cost_of(job, FEW), cost_of(job, MANY)
    growth = (cpu - starting) / MANY / ((few_cpu - starting) / FEW)
    page = Path(f"{job}-{MANY}/report.html").stat().st_size / 1e6
    name = f"`{job}`, {MANY:,} pairs against {FEW:,}"
    yield f"{name}: CPU a pair, once started", f"{growth:.2f}x"
    yield f"{name}: peak memory", f"{memory / few_memory:.2f}x ({memory:.0f} MB)"
    yield f"The page of {MANY:,} pairs", f"{page:.1f} MB"
