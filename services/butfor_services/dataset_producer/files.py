"""Files as bytes and as text."""

import sys
from pathlib import Path

from bs4 import UnicodeDammit

from butfor_shared.errors import BadInput

LARGEST_FILE = 500 * 2**20


def read_bytes(path: Path) -> bytes:
    """A dash is standard input."""
    try:
        if str(path) == "-":
            content = sys.stdin.buffer.read(LARGEST_FILE + 1)
        elif path.stat().st_size > LARGEST_FILE:
            content = None
        else:
            content = path.read_bytes()
    except OSError as error:
        raise BadInput(f"can't be read: {error.strerror}") from None
    if content is None or len(content) > LARGEST_FILE:
        raise BadInput(f"it is over {LARGEST_FILE >> 20} MB; split it, or use JSON Lines")
    return content


def to_text(content: bytes) -> str:
    """Reads what a byte-order mark says, else UTF-8, else Windows-1252. Lines end in \\n."""
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise BadInput("it isn't text, or is UTF-16 with no byte-order mark; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")
