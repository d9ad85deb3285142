"""Reads documents from JSON Lines."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from butfor_shared.errors import BadInput

Record = tuple[str, Any]
"""Where a document was found, and its fields; or, in their place, why it can't be read."""


def read_lines(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.peek(4)[:4])
        lines = io.TextIOWrapper(file, encoding, errors="surrogateescape")
        for number, line in enumerate(lines, start=1):
            if line.strip():
                yield f"{path}:{number}", _parse(line)


def _parse(line: str) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError as error:
        if "UTF-8" in error.msg:
            return BadInput("it isn't UTF-8; save the file as UTF-8")
        return BadInput(
            f"broken JSON at column {error.colno} ({error.msg}); write one object a line"
        )
