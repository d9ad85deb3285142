"""What the benchmarks share."""

import asyncio
import os
import random
import shutil
import subprocess
import sys
from functools import partial
from itertools import combinations, cycle, islice
from pathlib import Path
from typing import NamedTuple

from butfor_services.dataset_producer import corpora
from butfor_shared.errors import BadInput
from butfor_shared.settings import load_settings
from tests.support import ROOT, document

QUICK = "BENCH_QUICK"
WORDS = "the pump valve alarm and operator was pressure of line shift".split()  # noqa: SIM905
LAUNCHER = """
import os, sys, time
started = time.monotonic()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", started, time.monotonic(), usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)
"""


class Missing(Exception):
    """What a benchmark needs and lacks, and how to get it. The others still run."""


class Cost(NamedTuple):
    """Of a process. Times are in seconds, and `started` is by time.monotonic()."""

    wall: float
    cpu: float
    megabytes: float
    started: float

    def __str__(self):
        return f"{self.cpu:.1f} s of CPU in {self.wall:.1f} s, {self.megabytes:.0f} MB"


def size(full, quick):
    return quick if os.environ.get(QUICK) else full


def data_folder(*needed):
    """The folder that holds these. Those of `butfor data fetch` are downloaded if need be."""
    settings = load_settings()
    folder = corpora.data_folder(settings)
    for name in needed:
        if name in corpora.CORPORA:
            try:
                corpora.locate(name, settings)
            except BadInput as error:
                raise Missing(f"the corpus {name}: {error}") from None
        elif not (folder / name).exists():
            raise Missing(
                f"{name} in BUTFOR_DATA ({folder}). `butfor data fetch` doesn't get it; "
                "docs/accuracy.md says where it is from"
            )
    return folder


def program(name):
    if path := shutil.which(name):
        return path
    raise Missing(f"the program {name}")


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
    if not files:
        raise Missing(f"Markdown or text files in BENCH_REPORTS ({source})")
    files.sort(key=lambda file: (file.stat().st_size, file))
    Path(folder).mkdir()
    copies = []
    for number in range(count):
        file = files[(2 * number + 1) * len(files) // (2 * count)]
        copies.append(Path(folder, f"{number:04}{file.suffix}"))
        copies[-1].write_bytes(file.read_bytes() + f"\n\nReport {number}.\n".encode())
    return copies


def long_report(words):
    """The reports one after another, up to so many words."""
    texts = (file.read_text(errors="replace") for file in copy_reports(20, f"long-{words}"))
    return " ".join(islice(cycle("\n\n".join(texts).split(" ")), words))


def count_words(files):
    return sum(len(file.read_bytes().split()) for file in files)


def passages(count, events=2, words=600):
    """Documents of about 3.5 KB, all different."""
    chance, steps = random.Random(0), [f"step{number:03}" for number in range(events)]
    for number in range(count):
        filler = " ".join(chance.choices(WORDS, k=words))
        yield document(f"d{number}", f"Report {number}: {', then '.join(steps)}. {filler}.", steps)


def labelled_passages(count, events=2):
    """Every pair is listed. In every other document, the first event causes the rest."""
    for number, record in enumerate(passages(count, events)):
        ends = combinations([event["id"] for event in record["events"]], 2)
        pairs = [{"a": a, "b": b, "causal": a == "e1" and number % 2 == 0} for a, b in ends]
        yield record | {"pairs": pairs}


def after(seconds):
    """A fake provider's way to say yes, so many seconds after it was asked."""

    async def respond(seen):
        await asyncio.sleep(seconds)
        return "Yes"

    return respond


def cpu_of(process):
    """A running process's CPU seconds. Linux only."""
    after_name = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2]
    user, system = after_name.split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def megabytes_of(process):
    """A running process's peak memory. Linux only."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024
