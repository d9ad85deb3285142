"""Writes to the terminal. Text from users and models is never read as markup or control codes."""

import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

import typer

CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", *, bold: bool = False) -> None:
    typer.secho(CONTROLS.sub("", text), bold=bold or None)


def complain(text: str) -> None:
    with suppress(OSError):  # The terminal has closed, or the log's disk is full.
        print(CONTROLS.sub("", text), file=sys.stderr, flush=True)


def show_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]], text: int) -> None:
    """The first `text` columns hold words, and the rest figures. Empty columns are left out."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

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
        say(f"\n{title}", bold=True)
        # A pipe has no width, and a table squeezed to 80 columns is hard to read.
        width = None if sys.stdout.isatty() else 200
        Console(width=width, markup=False, emoji=False, highlight=False).print(table)
