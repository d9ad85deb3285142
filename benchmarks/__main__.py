"""Runs benchmarks, and prints their results as one Markdown table."""

import argparse
import compileall
import os
import sys
import tempfile
import time
import traceback
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from benchmarks.tools import QUICK, Missing

DEFAULT = [
    "release",
    "cores",
    "adding",
    "many_reports",
    "harness",
    "growth",
    "features",
    "commands",
]
"""Together they take under 15 minutes on two cores."""
LONG = [
    "root_causes",
    "recurring",
    "verdicts",
    "meci",
    "assessments",
    "report",
    "prefix",
    "gateway",
    "kafka",
    "sizing",
    "chaos",
    "install",
]


def chosen_benchmarks():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    known = f"all, or any of {', '.join(DEFAULT + LONG)}"
    parser.add_argument("names", nargs="*", help=f"{known}. Default: up to {DEFAULT[-1]}.")
    parser.add_argument("--quick", action="store_true", help="Tiny sizes, to see that each runs.")
    options = parser.parse_args()
    if options.quick:
        os.environ[QUICK] = "1"
    if options.names == ["all"]:
        return DEFAULT + LONG
    for name in options.names:
        if name.partition(":")[0] not in DEFAULT + LONG:
            parser.error(f"there is no benchmark {name!r}; give {known}")
    return options.names or DEFAULT


def prepare():
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    # Each benchmark runs in a folder of its own.
    for variable in ("BUTFOR_DATA", "BENCH_REPORTS", "BENCH_RUNS"):
        if folder := os.environ.get(variable):
            os.environ[variable] = str(Path(folder).resolve())
    # pip compiles what it installs, the peers included, but not an editable checkout.
    for package in ("butfor", "services", "shared"):
        compileall.compile_dir(package, quiet=1)


def run(chosen):
    """Prints its rows. False if it failed; one that lacks something has not."""
    name, *arguments = chosen.split(":")

    def show(measure, result):
        print(f"| `{name}` | {measure} | {result} |", flush=True)

    try:
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch), patch.dict(os.environ):
            for measure, result in import_module(f"benchmarks.{name}").run(*arguments):
                show(measure, result)
    except Missing as missing:
        show("Not run", f"It needs {missing}")
    except Exception as error:
        traceback.print_exc()
        show("Failed", type(error).__name__)
        return False
    return True


def main():
    names, started = chosen_benchmarks(), time.monotonic()
    prepare()
    print("| Benchmark | Measure | Result |\n|---|---|---|", flush=True)
    failed = [name for name in names if not run(name)]
    print(f"\nThat took {(time.monotonic() - started) / 60:.1f} minutes.", file=sys.stderr)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
