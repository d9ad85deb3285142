"""Checks users' documents, and reports every problem at once."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from butfor_services.dataset_producer.jsonl import Record, read_lines
from butfor_shared.errors import BadInput, explain
from butfor_shared.messages import Document, Text

Input = str | Path | Mapping[str, Any]


def read_documents(inputs: Iterable[Input], skipped: list[str] | None = None) -> Iterator[Document]:
    """Raises BadInput at the end, if anything was wrong."""
    problems: list[str] = []
    seen: dict[str, str] = {}
    for place, record in _records(inputs):
        try:
            document = _validate(record)
        except BadInput as error:
            problems += [f"{place}: {problem}" for problem in error.problems]
            continue
        if document.id in seen:
            problems.append(f"{place}: duplicate id {document.id!r}, as at {seen[document.id]}")
        seen[document.id] = place
        yield document
    if problems or not seen:
        raise BadInput(*problems or ["the input holds no documents"])


def _records(inputs: Iterable[Input]) -> Iterator[Record]:
    for number, given in enumerate(inputs, start=1):
        if isinstance(given, Mapping):
            yield f"document {number}", given
            continue
        try:
            yield from read_lines(Path(given))
        except (OSError, UnicodeError) as error:
            yield str(given), BadInput(f"can't be read: {getattr(error, 'strerror', error)}")


def _validate(record: Any) -> Document:
    if isinstance(record, BadInput):
        raise record
    if not isinstance(record, Mapping):
        raise BadInput('expected an object with an "id" and a "text"')
    try:
        return Document(**{name: record[name] for name in Text.model_fields if name in record})
    except ValidationError as error:
        raise BadInput(*explain(error)) from None
