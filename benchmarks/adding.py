"""The CPU of adding one report to a run of 200, against that of the first run."""

from benchmarks.tools import copy_reports, measure, size
from tests.support import BUTFOR, read_lines

REPORTS = size(200, 3)


def identify(path):
    return measure([*BUTFOR, "identify", path, "--out", "run"]).cpu


def run():
    reports = copy_reports(REPORTS + 2, "reports")
    middle = reports[REPORTS // 2 : REPORTS // 2 + 2]
    first_new, second_new = (file.rename(file.name) for file in middle)
    first = identify("reports")
    costs = {"naming the report": identify(first_new)}
    second_new.rename("reports" / second_new)
    costs["naming the whole folder"] = identify("reports")
    assert len(read_lines("run/graphs.jsonl")) == REPORTS + 2
    for way, cost in costs.items():
        result = f"{cost / first:.3f}x ({cost:.1f} s against {first:.0f} s)"
        yield f"Adding one report to {REPORTS}, {way}", result
