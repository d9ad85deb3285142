"""Chooses a file's reader. A format's library is imported when that format is met."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from butfor_services.dataset_producer import jsonl, reports, rows
from butfor_services.dataset_producer.files import open_bytes, read_all
from butfor_services.dataset_producer.records import Record, from_text
from butfor_services.dataset_producer.tables import TABLE_SUFFIXES, read_table
from butfor_shared.errors import BadInput

LINES = {".jsonl", ".ndjson"}
UNSUPPORTED = {".doc", ".rtf", ".odt", ".pages", ".ppt", ".pptx", ".msg", ".eml", ".mht", ".mhtml"}
SUFFIXES = {*LINES, ".json", ".xml", *TABLE_SUFFIXES, *reports.READERS, *UNSUPPORTED}

_WHOLE_JSON = r"\s*(?:\[\s*\{|\{\s*\n)"
_BEGINNINGS = {
    ".pdf": r"%PDF-",
    ".xlsx": r"(?s)PK\x03\x04.*xl/",
    ".docx": r"PK\x03\x04",
    ".rtf": r"\{\\rtf",
    ".json": _WHOLE_JSON,
    ".jsonl": r'\s*\{\s*"',
    ".html": r"(?i)\s*(?:<\?xml.*?>\s*)?<(?:!doctype html|html|body|h1|p|div)[\s>]",
    ".xml": r"\s*<(?:\?xml|Document)\s",
    ".csv": r'(?i)(?:"?\w*"?[,;\t])*"?text"?(?:[,;\t]"?\w*"?)*\r?\n',
}


def read_file(path: Path, place: str, name: str) -> Iterator[Record]:
    with open_bytes(path) as file:
        suffix = _format(path.suffix.lower(), file.peek(1))
        if suffix in LINES:
            yield from jsonl.read_lines(file, place, name)
        elif suffix == ".json":
            yield from jsonl.read_json(read_all(file), place, name)
        elif suffix in TABLE_SUFFIXES:
            yield from rows.read_rows(*read_table(read_all(file), suffix, ["text"]), place, name)
        elif suffix == ".xml":
            from butfor_services.dataset_producer.corpus_xml import read_xml

            yield place, read_xml(path, read_all(file, reports.LARGEST_REPORT))
        elif suffix in UNSUPPORTED:
            raise BadInput(f"butfor doesn't read {suffix} files; save it as .docx, PDF or text")
        else:
            text = reports.READERS[suffix](read_all(file, reports.LARGEST_REPORT))
            yield _report(text, place, name)


def read_string(text: str, place: str, name: str) -> Iterator[Record]:
    yield _report(reports.from_string(text), place, name)


def _report(text: str, place: str, name: str) -> Record:
    if not text.strip():
        raise BadInput("it holds no text; leave it out")
    return place, from_text(text, name)


def _format(suffix: str, head: bytes) -> str:
    """Standard input, and a file with an unknown suffix, are known by how they begin."""
    start = head.decode(json.detect_encoding(head[:4]), errors="replace")
    if suffix in LINES and re.match(_WHOLE_JSON, start):
        return ".json"
    if suffix in SUFFIXES:
        return suffix
    return next((kind for kind, begins in _BEGINNINGS.items() if re.match(begins, start)), ".txt")
