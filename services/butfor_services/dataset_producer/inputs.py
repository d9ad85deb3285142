"""Checks users' documents, and reports every problem at once."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from butfor_services.dataset_producer import formats, frames, paths, records
from butfor_services.dataset_producer.files import STDIN
from butfor_services.dataset_producer.frames import Frame
from butfor_services.dataset_producer.records import Record
from butfor_shared.errors import BadInput, explain
from butfor_shared.messages import Document, Event, Text

Input = str | Path | Mapping[str, Any] | Frame


def read_documents(
    inputs: Input | Iterable[Input], skipped: list[str] | None = None
) -> Iterator[Document]:
    """Raises BadInput at the end, if anything was wrong.

    Given `skipped`, what can't be read is listed there instead. A path that doesn't exist and
    an id that is used twice are still errors.
    """
    problems: list[str] = []
    unreadable = problems if skipped is None else skipped
    seen: dict[str, str] = {}
    listed = [inputs] if isinstance(inputs, str | Path | Mapping | Frame) else inputs
    for place, record in chain.from_iterable(_sources(listed)):
        try:
            document = _validate(record)
        except BadInput as error:
            noted = problems if isinstance(error, paths.Missing) else unreadable
            noted += [f"{place}: {problem}" for problem in error.problems]
            continue
        if document.id in seen:
            problems.append(f"{place}: duplicate id {document.id!r}, as at {seen[document.id]}")
        seen[document.id] = place
        yield document
    if problems or not seen:
        raise BadInput(*problems or [*(skipped or ()), "the input holds no documents"])


def _sources(inputs: Iterable[Input]) -> Iterator[Iterable[Record]]:
    finder = paths.Finder(formats.SUFFIXES)
    for number, given in enumerate(inputs, start=1):
        place, name = f"document {number}", f"document-{number}"
        if isinstance(given, Frame):
            yield _guarded(f"table {number}", frames.read_frame(given, f"table-{number}"))
        elif isinstance(given, str) and not paths.is_path(given):
            yield _guarded(place, formats.read_string(given, place, name))
        elif isinstance(given, str | os.PathLike):
            yield _guarded(str(given), _files(finder, Path(given)))
        else:
            yield [(place, records.from_object(given, name))]


def _files(finder: paths.Finder, given: Path) -> Iterator[Record]:
    for path, name in finder.find(given):
        place = "standard input" if path == STDIN else str(path)
        yield from _guarded(place, formats.read_file(path, place, name))


def _guarded(place: str, found: Iterator[Record]) -> Iterator[Record]:
    try:
        yield from found
    except OSError as error:
        yield place, BadInput(f"can't be read: {error.strerror}")
    except BadInput as error:
        yield place, error


def _validate(record: Mapping[str, Any] | BadInput) -> Document:
    if isinstance(record, BadInput):
        raise record
    try:
        document = Document(**{name: record[name] for name in Text.model_fields if name in record})
    except ValidationError as error:
        raise BadInput(*explain(error)) from None
    if shifted := [event.id for event in document.events or () if _is_shifted(event, document)]:
        raise BadInput(
            f"event {shifted[0]!r} has a space at one end and cuts a word at the other; "
            "its offsets must count characters, not bytes or UTF-16 units"
        )
    return document


def _is_shifted(event: Event, document: Document) -> bool:
    text, start, end = document.text, event.start, event.end
    is_early = text[start].isspace() and text[end - 1 : end + 1].isalpha() and end < len(text)
    is_late = text[end - 1].isspace() and text[start - 1 : start + 1].isalpha()
    return is_early or is_late
