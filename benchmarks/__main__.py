import compileall
import os
import sys
import tempfile
from contextlib import chdir
from importlib import import_module

NAMES = [
    "harness",
    "growth",
    "prefix",
    "gateway",
    "kafka",
    "chaos",
    "report",
    "root_causes",
    "verdicts",
    "assessments",
    "release",
    "cores",
    "adding",
    "commands",
    "features",
    "features_on_kafka",
    "many_reports",
    "recurring",
    "meci",
    "install",
]

os.environ |= {"HF_HUB_DISABLE_TELEMETRY": "1"}
sys.path.insert(0, os.getcwd())  # noqa: PTH109
# pip compiles what it installs, the peers included, but not an editable checkout.
for package in ("butfor", "services", "shared"):
    compileall.compile_dir(package, quiet=1)
print("| Benchmark | Measure | Result |\n|---|---|---|", flush=True)
for chosen in sys.argv[1:] or NAMES:
    name, *arguments = chosen.split(":")
    module = import_module(f"benchmarks.{name}")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for measure, result in module.run(*arguments):
            print(f"| `{name}` | {measure} | {result} |", flush=True)
