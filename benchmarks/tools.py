"""What the benchmarks share."""

import asyncio
import os
import random
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tests.support import ROOT, document

WORDS = "the pump valve alarm and operator was pressure of line shift".split()  # noqa: SIM905
LAUNCHER = """
import os, sys, time
started = time.monotonic()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", started, time.monotonic(), usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    started: float


def measure(command, environment=None, cores=None):
    """`cores` confines it to that many, on Linux."""
    # A child's peak memory starts at its parent's, so a small parent stands in between.
    process = subprocess.run(
        [sys.executable, "-IS", "-c", LAUNCHER, *map(str, command)],
        env=os.environ | (environment or {}),
        preexec_fn=partial(_confine, cores) if cores else None,
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr[-3000:]
    started, ended, cpu, kilobytes = map(float, process.stdout.split()[-4:])
    return Cost(ended - started, cpu, kilobytes / 1024, started)


def _confine(cores):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])


def copy_reports(count, folder):
    """Reports spread evenly from the shortest to the longest, of BENCH_REPORTS or the examples.

    If there are too few, some are repeated, each with a last line of its own.
    """
    source = Path(os.environ.get("BENCH_REPORTS") or ROOT / "examples/reports")
    files = [file for file in source.rglob("*") if file.suffix in {".md", ".txt"}]
    files.sort(key=lambda file: (file.stat().st_size, file))
    Path(folder).mkdir()
    copies = []
    for number in range(count):
        file = files[(2 * number + 1) * len(files) // (2 * count)]
        copies.append(Path(folder, f"{number:04}{file.suffix}"))
        copies[-1].write_bytes(file.read_bytes() + f"\n\nReport {number}.\n".encode())
    return copies


def count_words(files):
    return sum(len(file.read_bytes().split()) for file in files)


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
