"""A wheel and a git URL of the last commit, each in a clean environment."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.tools import data_folder, measure
from tests.fakes.provider import FakeProvider
from tests.support import ROOT, documents, read_lines, write_lines

PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
REPORT = ROOT / "examples/reports/outage.md"


def megabytes(folder):
    return sum(path.lstat().st_size for path in Path(folder).rglob("*")) / 1e6


def files_in(package):
    files = (path for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(package) for path in files}


def try_out(name, requirement):
    subprocess.run([sys.executable, "-m", "venv", name], check=True)
    pinned = ["--constraint", ROOT / "constraints.txt"]
    subprocess.run([f"{name}/bin/python", *PIP, "install", *pinned, requirement], check=True)
    (packages,) = Path(name).glob("lib/*/site-packages")
    assert not (packages / "torch").exists()
    for package in ("butfor", "services/butfor_services", "shared/butfor_shared"):
        assert files_in(packages / Path(package).name) == files_in(ROOT / package)
    butfor = Path(name, "bin/butfor").resolve()
    with FakeProvider(lambda seen: "Yes" if "yes or no" in seen.question else "50") as provider:
        source = write_lines("in.jsonl", documents(3))
        for job in (["identify", source], ["audit", "structure", "illusion", "--limit", 12]):
            flags = ["--model", "openai/m", "--method", "direct", "--out", f"{name}-{job[0]}"]
            measure([butfor, *job, *flags], provider.environment())
    measure([butfor, "identify", source, "--out", f"{name}-given"])
    measure([butfor, "identify", shutil.copy(REPORT, "."), "--out", f"{name}-raw"])
    (graph,) = read_lines(f"{name}-raw/graphs.jsonl")
    assert graph["root_causes"]
    return megabytes(name)


def run():
    os.environ.pop("PYTHONPATH", None)
    data_folder("eventstoryline", "causal-illusion")
    subprocess.run([sys.executable, *PIP, "wheel", "--no-deps", ROOT], check=True)
    ways = {"wheel": next(Path().glob("*.whl")), "git": f"git+{ROOT.resolve().as_uri()}"}
    for name, requirement in ways.items():
        size = try_out(name, requirement)
        yield (
            f"Base install from {name}",
            f"{size:.0f} MB; it reads a raw report, and audits a model",
        )
