"""Files as bytes and as text."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import cast

from butfor_shared.errors import BadInput

LARGEST_FILE = 500 * 2**20
STDIN = Path("-")


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedReader]:
    """A dash is standard input."""
    if path == STDIN:
        yield cast(BufferedReader, sys.stdin.buffer)
        return
    with path.open("rb") as file:
        yield file


def read_bytes(path: Path) -> bytes:
    try:
        with open_bytes(path) as file:
            return read_all(file)
    except OSError as error:
        raise BadInput(f"can't be read: {error.strerror}") from None


def read_all(file: BufferedReader, largest: int = LARGEST_FILE) -> bytes:
    if file.seekable():
        start, end = file.tell(), file.seek(0, os.SEEK_END)
        file.seek(start)
        _refuse_over(end - start, largest)
    content = file.read(largest + 1)
    _refuse_over(len(content), largest)
    return content


def _refuse_over(size: int, largest: int) -> None:
    if size > largest:
        raise BadInput(f"it is over {largest >> 20} MB; split it, or use JSON Lines")


def to_text(content: bytes) -> str:
    """Reads what a byte-order mark says, else UTF-8, else Windows-1252. Lines end in \\n."""
    from bs4 import UnicodeDammit

    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise BadInput("it isn't text, or is UTF-16 with no byte-order mark; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")
