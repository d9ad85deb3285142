"""Shows a run's notices and progress."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from butfor.cli.terminal import complain
from butfor.run.plan import Watch

DRAW_EVERY_SECONDS, LINE_EVERY_SECONDS = 0.1, 30.0


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


@contextmanager
def notices() -> Iterator[None]:
    """Prints what butfor logs."""
    log, handler = logging.getLogger("butfor"), _Notices()
    log.addHandler(handler)
    log.setLevel(logging.DEBUG if os.environ.get("BUTFOR_DEBUG") else logging.INFO)
    try:
        yield
    finally:
        log.setLevel(logging.NOTSET)
        log.removeHandler(handler)


@contextmanager
def progress() -> Iterator[Watch]:
    """A bar on a terminal, and otherwise a line now and then."""
    with notices():
        if sys.stderr.isatty():
            with _bar() as draw:
                yield _at_most_every(DRAW_EVERY_SECONDS, draw)
        else:
            yield _at_most_every(LINE_EVERY_SECONDS, partial(_print_line, monotonic()))


def _at_most_every(seconds: float, show: Watch) -> Watch:
    due = monotonic() + seconds

    def watch(done: int, total: int) -> None:
        nonlocal due
        if monotonic() >= due:
            due = monotonic() + seconds
            show(done, total)

    return watch


def _print_line(started: float, done: int, total: int) -> None:
    left = f", about {(monotonic() - started) * (total - done) / done:.0f} s left" if done else ""
    complain(f"{done} of {total} verdicts{left}")


@contextmanager
def _bar() -> Iterator[Watch]:
    """It appears with the first count, so as not to cover the bar of a download."""
    bar = Progress(
        BarColumn(),
        MofNCompleteColumn(),
        "verdicts, time left",
        TimeRemainingColumn(),
        console=Console(stderr=True, markup=False, emoji=False, highlight=False),
        transient=True,
        refresh_per_second=4,
        speed_estimate_period=600,
    )
    task = bar.add_task("", total=None)

    def draw(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total or None)
        bar.start()

    try:
        yield draw
    finally:
        with suppress(OSError):  # The terminal has closed.
            bar.stop()
