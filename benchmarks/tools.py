"""What the benchmarks share."""

import asyncio
import os
import random
import subprocess
import time
from typing import NamedTuple

from tests.support import document

WORDS = [
    "the",
    "pump",
    "valve",
    "alarm",
    "and",
    "operator",
    "was",
    "pressure",
    "of",
    "line",
    "shift",
]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    started: float


def measure(command, environment=None):
    started = time.monotonic()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    process = subprocess.Popen(
        list(map(str, command)), env=os.environ | (environment or {}), **quiet
    )
    errors = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, errors[-3000:]
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(time.monotonic() - started, cpu, usage.ru_maxrss / 1024, started)


def passages(count, events=2, words=600):
    """Documents of about 3.5 KB, all different."""
    chance, steps = random.Random(0), [f"step{number:03}" for number in range(events)]
    for number in range(count):
        filler = " ".join(chance.choices(WORDS, k=words))
        yield document(f"d{number}", f"Report {number}: {', then '.join(steps)}. {filler}.", steps)


def after(seconds):
    async def respond(seen):
        await asyncio.sleep(seconds)
        return "Yes"

    return respond


def cpu_of(process):
    """A running process's CPU seconds. Linux only."""
    with open(f"/proc/{process.pid}/stat") as file:  # noqa: PTH123
        fields = file.read().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
