"""Every other command, on a small and a large input, against the start of a bare Python."""

import os
import sys
from pathlib import Path

from benchmarks.tools import measure
from tests.fakes.provider import FakeProvider
from tests.support import BUTFOR, ROOT, documents, write_lines


def run():
    data = ["--data", os.environ["BUTFOR_DATA"]]
    audit = ["audit", "--model", "openai/m", *data]
    for count in (100, 1000):
        Path(f"{count}.txt").write_text("".join(f"Diet {n} may cut risk\n" for n in range(count)))
    commands = {
        "--help": ["--help"],
        "claims, 100 lines": ["claims", "100.txt"],
        "claims, 1,000 lines": ["claims", "1000.txt"],
        "data build structure": ["data", "build", "structure", "--out", "built.jsonl", *data],
        "audit structure --dry-run": [*audit, "structure", "--dry-run"],
        "audit structure, 180 pairs": [*audit, "structure", "--limit", 60, "--out", "small"],
        "audit structure, 4,800 pairs": [*audit, "structure", "--out", "large"],
        "audit illusion": [*audit, "illusion"],
        "report, 180 pairs": ["report", "small"],
        "report, 4,800 pairs": ["report", "large"],
        "report, comparing them": ["report", "small", "large"],
        "identify, one raw report": ["identify", ROOT / "examples/reports/outage.md"],
        "audit --method encoder, 300 pairs": [
            *("audit", "event-distance", "--method", "encoder", "--limit", 300, "--out", "scored"),
            *data,
        ],
        "calibrate, 300 pairs": ["calibrate", "scored"],
    }
    commands = {f"`{name}`": [*BUTFOR, *arguments] for name, arguments in commands.items()}
    for count in (10, 10_000):
        source = write_lines(f"{count}.jsonl", documents(count))
        call = f"butfor.identify({source!r}, model='openai/m', method='direct').to_dataframe()"
        commands[f"Python, {count:,} pairs"] = [sys.executable, "-c", f"import butfor; {call}"]
    bare = min(measure([sys.executable, "-c", ""]).wall for _ in range(5))
    with FakeProvider(
        lambda s: "Yes" if "yes or no" in s.question else "50", keep=False
    ) as provider:
        for name, arguments in commands.items():
            wall = measure(arguments, provider.environment()).wall
            yield name, f"{wall / bare:.0f}x ({wall:.1f} s)"
