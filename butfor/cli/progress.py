"""Shows a run's notices and progress."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from time import monotonic

from butfor.cli.terminal import complain
from butfor.run.plan import Watch

DRAW_EVERY, LINE_EVERY = 0.1, 30.0


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


@contextmanager
def progress() -> Iterator[Watch]:
    """Without a terminal, it prints a line now and then."""
    log, notices = logging.getLogger("butfor"), _Notices()
    log.addHandler(notices)
    log.setLevel(logging.DEBUG if os.environ.get("BUTFOR_DEBUG") else logging.INFO)
    is_terminal, started = sys.stderr.isatty(), monotonic()
    due = started + (0 if is_terminal else LINE_EVERY)
    show: Watch | None = None if is_terminal else partial(_print_line, started)

    def watch(done: int, total: int) -> None:
        nonlocal due, show
        if (now := monotonic()) >= due:
            due = now + (DRAW_EVERY if is_terminal else LINE_EVERY)
            show = show or stack.enter_context(_bar())
            show(done, total)

    with ExitStack() as stack:
        stack.callback(log.setLevel, logging.NOTSET)
        stack.callback(log.removeHandler, notices)
        yield watch


def _print_line(started: float, done: int, total: int) -> None:
    left = f", about {(monotonic() - started) * (total - done) / done:.0f} s left" if done else ""
    complain(f"{done} of {total} verdicts{left}")


@contextmanager
def _bar() -> Iterator[Watch]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    with Progress(
        BarColumn(),
        MofNCompleteColumn(),
        "verdicts, time left",
        TimeRemainingColumn(),
        console=Console(stderr=True, markup=False, emoji=False, highlight=False),
        transient=True,
        refresh_per_second=4,
        speed_estimate_period=600,
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)
