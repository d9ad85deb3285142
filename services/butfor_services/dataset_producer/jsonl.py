"""Reads the objects of JSON Lines and JSON."""

import io
import json
from collections.abc import Iterator
from functools import partial

import orjson

from butfor_services.dataset_producer.files import to_text
from butfor_shared.errors import BadInput

LONGEST_LINE = 100 * 2**20

Entry = tuple[str, str, object]
"""Its place, the id that it has if it gives none, and its value or a BadInput."""


def read_lines(file: io.BufferedReader, place: str, name: str) -> Iterator[Entry]:
    """Holds one line at a time."""
    encoding = json.detect_encoding(file.peek(4)[:4])
    with io.TextIOWrapper(file, encoding, errors="surrogateescape") as text:
        count = 0
        for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE), ""), start=1):
            if len(line) == LONGEST_LINE:
                raise BadInput(f"line {number} is over {LONGEST_LINE >> 20} MB; split it")
            if line.strip():
                count += 1
                yield f"{place}:{number}", f"{name}#{count}", parse(line)


def read_json(content: bytes, place: str, name: str) -> Iterator[Entry]:
    """One document, or a list of them, which may be under "documents"."""
    try:
        found = orjson.loads(to_text(content))
    except orjson.JSONDecodeError as error:
        if "after document" in error.msg and "\n" not in error.doc[: error.pos].strip():
            yield from read_lines(io.BufferedReader(io.BytesIO(content)), place, name)
            return
        where = f"line {error.lineno}, column {error.colno}"
        raise BadInput(f"broken JSON at {where} ({error.msg}); correct it there") from None
    if isinstance(found, dict):
        found = found.get("documents", found)
    if not isinstance(found, list):
        yield place, name, found
        return
    for number, entry in enumerate(found, start=1):
        yield f"{place}: document {number}", f"{name}#{number}", entry


def parse(line: str | bytes) -> object:
    """Its value, or a BadInput."""
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError as error:
        if "UTF-8" in error.msg:
            return BadInput("it isn't UTF-8; save the file as UTF-8")
        return BadInput(
            f"broken JSON at column {error.colno} ({error.msg}); write one object a line"
        )
