"""Each job, small and large, through the command and through Python, from start to exit.

A fake provider answers at once. `features:small` and `features:large` run one size.
"""

import sys
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from benchmarks.tools import copy_reports, measure
from tests.causes.reports import TEXT, capable
from tests.fakes.provider import FakeProvider, by_prompt
from tests.support import BUTFOR, ROOT, labelled, write_lines

SIZES = {"small": 3, "large": 60}
"""In reports. There are 50 times as many labelled pairs."""
MODEL = "openai/m"
OUTAGE = ROOT / "examples/reports/outage.md"
SUMMARY = "A failed upgrade caused the outage. Customers complained because orders failed."
WITHOUT = "the disk filled up"


class Job(NamedTuple):
    name: str
    command: list
    python: str
    """`run` and `out` stand for a run of raw reports, and a new folder."""
    on_kafka: bool = False


def respond(seen):
    if TEXT.strip() in seen.prompt:
        return capable()(seen)
    return by_prompt(seen) if "yes or no" in seen.question.lower() else SUMMARY


def write_inputs(size):
    """In the working folder, which must be empty."""
    sources = [file.read_text(errors="replace") for file in copy_reports(size, "reports")]
    write_lines("checks.jsonl", ({"source": source, "summary": SUMMARY} for source in sources))
    write_lines("short.jsonl", ({"id": n, "text": f"{TEXT}Report {n}."} for n in range(size)))
    write_lines("pairs.jsonl", (labelled(f"d{n}", n % 2 == 0) for n in range(50 * size)))


def audit(name, suite, on_kafka=True, **options):
    flags = []
    for option, value in options.items():
        flag = "--" + option.replace("_", "-")
        flags += [flag] if value is True else [flag, str(value)]
    return Job(
        f"audit {name}",
        ["audit", suite, "--model", MODEL, *flags, "--out", "{out}"],
        f"butfor.audit({suite!r}, model={MODEL!r}, out=out, **{options})",
        on_kafka,
    )


def jobs(size):
    outage = str(OUTAGE)
    return [
        Job(
            f"identify, {size} reports",
            ["identify", "reports", "--out", "{run}"],
            "butfor.identify('reports', out=run)",
            on_kafka=True,
        ),
        Job(
            "identify, one more",
            ["identify", outage, "--out", "{run}"],
            f"butfor.identify({outage!r}, out=run)",
        ),
        Job(
            "ask",
            ["ask", "{run}", "--without", WITHOUT, "--document", "outage.md"],
            f"butfor.ask(run, {WITHOUT!r}, 'outage.md')",
        ),
        Job(
            "report --csv, or a DataFrame",
            ["report", "{run}", "--csv", "{out}"],
            "butfor.load(run).reports_dataframe()",
        ),
        Job(
            "report --ticket",
            ["report", "{run}", "--ticket", "outage.md"],
            "butfor.load(run).to_markdown('outage.md')",
        ),
        Job("remove", ["remove", "{run}", "outage.md"], "butfor.remove(run, 'outage.md')"),
        Job(
            f"identify --model, {size} short reports",
            ["identify", "short.jsonl", "--model", MODEL, "--out", "{out}"],
            f"butfor.identify('short.jsonl', model={MODEL!r}, out=out)",
            on_kafka=True,
        ),
        Job(
            f"check, {size} summaries",
            ["check", "checks.jsonl"],
            "[butfor.check(**json.loads(row)) for row in open('checks.jsonl')]",
            on_kafka=True,
        ),
        audit(f"FILE, {50 * size:,} pairs", "pairs.jsonl"),
        audit("FILE --stop-early", "pairs.jsonl", on_kafka=False, stop_early=True),
        audit(f"actual-causes-fresh, {size} stories", "actual-causes-fresh", limit=size),
        audit(f"summaries, {size} reports", "summaries", limit=size),
    ]


def time_command(job, folders, environment):
    return measure([*BUTFOR, *(word.format(**folders) for word in job.command)], environment)


def time_python(job, folders, environment):
    script = f"import butfor, json; run, out = {folders['run']!r}, {folders['out']!r}; {job.python}"
    return measure([sys.executable, "-c", script], environment)


def describe(cost):
    return f"{cost.wall:.1f} s, {cost.cpu:.1f} s of CPU, {cost.megabytes:.0f} MB"


def each_size(names):
    """Gives each size inside a folder of its own that holds the inputs."""
    for name in names or SIZES:
        Path(name).mkdir()
        with chdir(name):
            write_inputs(SIZES[name])
            yield SIZES[name]


def run(*names):
    with FakeProvider(respond, keep=False) as provider:
        for size in each_size(names):
            for number, job in enumerate(jobs(size)):
                costs = [
                    time(job, {"run": way, "out": f"{way}-{number}"}, provider.environment())
                    for way, time in (("command", time_command), ("python", time_python))
                ]
                ratio = costs[1].cpu / costs[0].cpu
                yield job.name, f"{describe(costs[0])}; from Python, {ratio:.2f}x the CPU"
