"""Keyless `identify` on a folder, with two cores against one. Linux only."""

import os
from tempfile import mkdtemp

from benchmarks.tools import Missing, copy_reports, count_words, measure, size
from tests.support import BUTFOR

REPORTS = size(40, 2)


def identify(folder, cores):
    return measure([*BUTFOR, "identify", folder, "--out", mkdtemp(dir=".")], cores=cores)


def run():
    if len(os.sched_getaffinity(0)) < 2 or "OMP_NUM_THREADS" in os.environ:
        raise Missing("two cores, and OMP_NUM_THREADS unset")
    copy_reports(1, "warm-up")
    identify("warm-up", cores=2)
    words = count_words(copy_reports(REPORTS, "reports"))
    one, two = identify("reports", cores=1), identify("reports", cores=2)
    name = f"{REPORTS} reports, {words:,} words"
    speed = f"{one.wall / two.wall:.2f}x ({two.wall:.1f} s against {one.wall:.1f} s)"
    yield f"{name}: speed on two cores against one", speed
    yield f"{name}: CPU on two cores against one", f"{two.cpu / one.cpu:.2f}x"
