"""Keyless `identify` against release 0.2.0, which is taken from git and needs torch."""

import compileall
import io
import os
import subprocess
import tarfile
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

from benchmarks.tools import Missing, copy_reports, count_words, measure, size
from tests.support import BUTFOR, ROOT

RELEASE = "2ea6bc1"
REPORTS, ROUNDS = size((12, 3), (2, 1))


def unpack_release():
    """The environment in which `python -m butfor` is that release."""
    command = ["git", "-C", ROOT, "archive", RELEASE, "butfor", "services", "shared"]
    archived = subprocess.run(command, capture_output=True)
    if archived.returncode:
        raise Missing(f"a git clone that has release 0.2.0, which is commit {RELEASE}")
    with tarfile.open(fileobj=io.BytesIO(archived.stdout)) as archive:
        archive.extractall("release", filter="data")
    compileall.compile_dir("release", quiet=1)
    paths = (Path("release", folder).resolve() for folder in ("", "services", "shared"))
    return {"PYTHONPATH": os.pathsep.join(map(str, paths))}


def identify(path, environment=None):
    return measure([*BUTFOR, "identify", path, "--out", mkdtemp(dir=".")], environment)


def run():
    release = unpack_release()
    one, reports = copy_reports(1, "one"), copy_reports(REPORTS, "folder")
    # The first round fetches the models and fills the disk's cache, and isn't counted.
    rounds = [(identify("one"), identify("one", release)) for _ in range(ROUNDS + 1)][1:]
    now, then = (median(cost.wall for cost in costs) for costs in zip(*rounds, strict=True))
    name = f"One report of {count_words(one):,} words, from a cold process"
    yield f"{name}: time", f"{now / then:.2f}x ({now:.1f} s against {then:.1f} s)"
    now, then = (cost.megabytes for cost in rounds[-1])
    yield f"{name}: peak memory", f"{now / then:.2f}x ({now:.0f} MB against {then:.0f} MB)"

    now, then = identify("folder"), identify("folder", release)
    name = (
        f"{REPORTS} reports of {count_words(reports[:1]):,} to {count_words(reports[-1:]):,} words"
    )
    yield f"{name}: CPU", f"{now.cpu / then.cpu:.2f}x ({now.cpu:.1f} s against {then.cpu:.1f} s)"
    yield f"{name}: peak memory", f"{now.megabytes:.0f} MB against {then.megabytes:.0f} MB"
