"""Writes to the terminal. Text from users and models is never read as markup or control codes."""

import logging
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table

CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
LINE_EVERY = 30.0


def _console(stderr: bool) -> Console:
    # A pipe has no width, and a table squeezed to 80 columns is hard to read.
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 200
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


out, err = _console(stderr=False), _console(stderr=True)


def say(text: str = "", style: str = "") -> None:
    out.print(CONTROLS.sub("", text), style=style, soft_wrap=True)


def complain(text: str) -> None:
    err.print(CONTROLS.sub("", text), soft_wrap=True)


def show_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]], text: int) -> None:
    """The first `text` columns hold words, and the rest figures. Empty columns are left out."""
    rows = list(rows)
    used = [index for index in range(len(header)) if any(row[index] for row in rows)]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for index in used:
        table.add_column(
            header[index], justify="left" if index < text else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(CONTROLS.sub("", row[index]) for index in used))
    if rows:
        say(f"\n{title}", "bold")
        out.print(table)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Shows notices and progress. Without a terminal, it prints a line now and then."""
    log, notices = logging.getLogger("butfor"), _Notices()
    log.addHandler(notices)
    log.setLevel(logging.DEBUG if os.environ.get("BUTFOR_DEBUG") else logging.INFO)
    bar = Progress(
        BarColumn(),
        MofNCompleteColumn(),
        "verdicts, time left",
        TimeRemainingColumn(),
        console=err,
        transient=True,
        disable=not err.is_terminal,
        refresh_per_second=4,
        speed_estimate_period=600,
    )
    task, drawn, printed = bar.add_task("", total=None), 0.0, monotonic()

    def watch(done: int, total: int) -> None:
        nonlocal drawn, printed
        if (now := monotonic()) - drawn > 0.1:
            drawn = now
            bar.update(task, completed=done, total=total or None)
        if bar.disable and now - printed > LINE_EVERY:
            printed, left = now, bar.tasks[0].time_remaining
            complain(f"{done} of {total} verdicts" + (f", about {left:.0f} s left" if left else ""))

    try:
        with bar:
            yield watch
    finally:
        log.removeHandler(notices)
        log.setLevel(logging.NOTSET)
