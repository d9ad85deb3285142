"""Each job, small and large: through the command, through Python, and on Kafka.

A fake provider answers at once. `features:small` and `features:large` run one size.
"""

import sys
import time
from contextlib import chdir
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.clusters import cluster_on, cpu_of_services, running_broker
from benchmarks.tools import copy_reports, long_report, measure, size
from tests.causes.reports import TEXT, capable
from tests.fakes.provider import by_prompt
from tests.support import BUTFOR, ROOT, labelled, write_lines


class Size(NamedTuple):
    reports: int
    words: int
    """Of the one report that is analysed alone."""
    summaries: int
    pairs: int


SIZES = {
    "small": Size(reports=2, words=300, summaries=1, pairs=100),
    "large": size(Size(reports=20, words=8000, summaries=6, pairs=3000), Size(3, 600, 2, 200)),
}
JUDGE, READER, WRITER = "openai/judge", "openai/reader", "openai/writer"
OUTAGE = str(ROOT / "examples/reports/outage.md")
SUMMARY = "A failed upgrade caused the outage. Customers complained because orders failed."
WITHOUT = "the disk filled up"
IDLE_SECONDS = 5


class Job(NamedTuple):
    """`run` stands for the folder of the raw reports' run, and `out` for a new folder."""

    name: str
    command: list
    python: str | None = None
    on_kafka: bool = False


def respond(seen):
    if READER.endswith(seen.model):
        return capable()(seen)
    return SUMMARY if WRITER.endswith(seen.model) else by_prompt(seen)


def write_inputs(scale):
    """In the working folder, which must be empty."""
    texts = [file.read_text(errors="replace") for file in copy_reports(scale.reports, "reports")]
    sources = [file.read_text(errors="replace") for file in copy_reports(scale.summaries, "some")]
    Path("one.txt").write_text(long_report(scale.words))
    # The fake model knows the causes in TEXT, so each report opens with it.
    write_lines("known.jsonl", ({"id": n, "text": TEXT + text} for n, text in enumerate(sources)))
    write_lines("checks.jsonl", ({"source": source, "summary": SUMMARY} for source in sources))
    write_lines("pairs.jsonl", (labelled(f"d{n}", n % 2 == 0) for n in range(scale.pairs)))
    lines = (line for text in texts for line in text.splitlines() if 5 <= len(line.split()) <= 20)
    Path("lines.txt").write_text("\n".join(islice(dict.fromkeys(lines), 10 * scale.reports)))


def sweep(name, command, source, folder="out", *, on_kafka=True, **options):
    """A job of `identify` or `audit`, whose options are the same in the command and in Python."""
    flags = []
    for option, value in options.items():
        flag = "--" + option.replace("_", "-")
        flags += [flag] if value is True else [flag, str(value)]
    return Job(
        f"`{command}`, {name}",
        [command, source, *flags, "--out", f"{{{folder}}}"],
        f"butfor.{command}({source!r}, out={folder}, **{options})",
        on_kafka,
    )


def jobs(scale):
    reports, words, summaries, pairs = scale
    lines = len(Path("lines.txt").read_text().splitlines())
    of_run = f"in a run of {reports + 1}"
    return [
        sweep(f"one report of {words:,} words", "identify", "one.txt"),
        sweep(f"{reports} reports", "identify", "reports", "run"),
        sweep(f"one more for those {reports}", "identify", OUTAGE, "run"),
        Job(
            f"`ask`, {of_run}",
            ["ask", "{run}", "--without", WITHOUT, "--document", "outage.md"],
            f"butfor.ask(run, {WITHOUT!r}, 'outage.md')",
        ),
        Job(
            f"The page and its tables, or a DataFrame, {of_run}",
            ["report", "{run}", "--csv", "{out}"],
            "butfor.load(run).reports_dataframe()",
        ),
        Job(
            f"`remove`, {of_run}",
            ["remove", "{run}", "outage.md"],
            "butfor.remove(run, 'outage.md')",
        ),
        sweep(f"{summaries} with a model", "identify", "known.jsonl", model=READER),
        Job(
            f"`check`, {summaries} of {SUMMARY.count('.')} claims each",
            ["check", "checks.jsonl"],
            "[butfor.check(**json.loads(row)) for row in open('checks.jsonl')]",
            on_kafka=True,
        ),
        Job(f"`claims`, {lines} lines", ["claims", "lines.txt"]),
        sweep(f"{pairs:,} of your own pairs", "audit", "pairs.jsonl", model=JUDGE),
        sweep(
            f"those {pairs:,} with `--stop-early`",
            "audit",
            "pairs.jsonl",
            on_kafka=False,
            model=JUDGE,
            stop_early=True,
        ),
        sweep(
            f"{4 * reports} stories of `actual-causes-fresh`",
            "audit",
            "actual-causes-fresh",
            model=JUDGE,
            limit=4 * reports,
        ),
        sweep(f"{summaries} of `summaries`", "audit", "summaries", model=WRITER, limit=summaries),
    ]


def time_command(job, way, number, environment=None):
    folders = {"run": way, "out": f"{way}-{number}"}
    return measure([*BUTFOR, *(word.format(**folders) for word in job.command)], environment)


def time_python(job, number):
    script = f"import butfor, json; run, out = 'python', 'python-{number}'; {job.python}"
    return measure([sys.executable, "-c", script])


def time_job(job, number, cluster):
    """On Kafka it counts the command and the services, which have their models loaded."""
    alone = time_command(job, "command", number)
    results = [str(alone)]
    if job.python:
        results.append(f"from Python, {time_python(job, number).cpu / alone.cpu:.2f}x the CPU")
    if job.on_kafka:
        before = cpu_of_services(cluster)
        remote = time_command(job, "kafka", number, cluster.environment)
        cpu = remote.cpu + cpu_of_services(cluster) - before
        results.append(
            f"on Kafka, {cpu / alone.cpu:.2f}x the CPU in {remote.wall / alone.wall:.2f}x the time"
        )
    return "; ".join(results)


def idle_share(cluster):
    before = cpu_of_services(cluster)
    time.sleep(IDLE_SECONDS)
    return (cpu_of_services(cluster) - before) / IDLE_SECONDS


def run(*names):
    with running_broker() as broker, cluster_on(broker, "cluster", respond) as (cluster, _):
        models = [flag for model in (JUDGE, READER, WRITER) for flag in ("--model", model)]
        cluster.serve("all", *models, BUTFOR_METHOD="calibrated")
        for name in names or SIZES:
            Path(name).mkdir()
            with chdir(name):
                write_inputs(SIZES[name])
                for number, job in enumerate(jobs(SIZES[name])):
                    yield job.name, time_job(job, number, cluster)
        yield "The services, with nothing to do", f"{idle_share(cluster):.1%} of a core"
