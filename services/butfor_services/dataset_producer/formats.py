"""Chooses a file's reader. A format's library is imported when that format is met."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from io import BufferedReader
from pathlib import Path
from typing import Any

from butfor_services.dataset_producer import columns, jsonl, meta, reports, rows
from butfor_services.dataset_producer.files import STDIN, open_bytes, read_all
from butfor_services.dataset_producer.records import (
    Reading,
    Record,
    from_object,
    from_report,
    identity,
)
from butfor_services.dataset_producer.reports.lines import Report
from butfor_services.dataset_producer.tables import TABLE_SUFFIXES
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
    ".csv": r'(?i)(?:"?\w*"?[,;\t])*"?text"?(?:[,;\t]"?\w*"?)*\r?\n|.*\bIssue key"?[,;]',
}


def read_file(path: Path, place: str, name: str, reading: Reading) -> Iterator[Record]:
    with open_bytes(path) as file:
        suffix = format_of(path, file, reading)
        if suffix in LINES:
            yield from _objects(jsonl.read_lines(file, place, name), reading)
        elif suffix == ".json":
            yield from _objects(jsonl.read_json(read_all(file), place, name), reading)
        elif suffix in TABLE_SUFFIXES:
            header, body = columns.read_table_of_texts(read_all(file), suffix, reading.text_columns)
            yield from rows.read_rows(header, body, place, name, reading)
        elif suffix == ".xml":
            from butfor_services.dataset_producer.corpus_xml import read_xml

            yield place, read_xml(path, read_all(file, reports.LARGEST_REPORT))
        elif suffix in UNSUPPORTED:
            raise BadInput(f"butfor doesn't read {suffix} files; save it as .docx, PDF or text")
        else:
            report = reports.READERS[suffix](read_all(file, reports.LARGEST_REPORT))
            yield place, _report(report, name, reading)


def read_string(text: str, place: str, name: str, reading: Reading) -> Iterator[Record]:
    yield place, _report(reports.from_string(text), name, reading)


def format_of(path: Path, file: BufferedReader, reading: Reading) -> str:
    """Standard input, and a file with an unknown suffix, are known by how they begin."""
    suffix, head = path.suffix.lower(), file.peek(1)
    start = head.decode(json.detect_encoding(head[:4]), errors="replace")
    if suffix in LINES and re.match(_WHOLE_JSON, start):
        return ".json"
    if suffix in SUFFIXES:
        return suffix
    otherwise = ".csv" if reading.text_columns and path == STDIN else ".txt"
    return next((kind for kind, sign in _BEGINNINGS.items() if re.match(sign, start)), otherwise)


def _objects(entries: Iterator[jsonl.Entry], reading: Reading) -> Iterator[Record]:
    return ((place, from_object(given, name, reading)) for place, name, given in entries)


def _report(report: Report, name: str, reading: Reading) -> dict[str, Any]:
    if not report.text.strip():
        raise BadInput("it holds no text; leave it out")
    described = replace(report, meta=meta.describe(report.meta or {}, name))
    return identity(None, name) | from_report(described, reading)
