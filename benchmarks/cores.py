"""Keyless `identify` on a folder, with two cores against one. Linux only."""

from tempfile import mkdtemp

from benchmarks.tools import copy_reports, count_words, measure
from tests.support import BUTFOR

REPORTS = 40


def identify(folder, cores):
    return measure([*BUTFOR, "identify", folder, "--out", mkdtemp(dir=".")], cores=cores)


def run():
    copy_reports(1, "warm-up")
    identify("warm-up", cores=2)
    words = count_words(copy_reports(REPORTS, "reports"))
    one, two = identify("reports", cores=1), identify("reports", cores=2)
    name = f"{REPORTS} reports, {words:,} words"
    speed = f"{one.wall / two.wall:.2f}x ({two.wall:.1f} s against {one.wall:.1f} s)"
    yield f"{name}: speed on two cores against one", speed
    yield f"{name}: CPU on two cores against one", f"{two.cpu / one.cpu:.2f}x"
