"""Checks users' documents, and reports every problem at once."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from os.path import realpath
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from butfor_services.dataset_producer import formats, frames, paths, records
from butfor_services.dataset_producer.files import STDIN
from butfor_services.dataset_producer.frames import Frame
from butfor_services.dataset_producer.records import Reading, Record
from butfor_shared.errors import BadInput, explain
from butfor_shared.messages import Document, Event, Text

Input = str | Path | Mapping[str, Any] | Frame


@dataclass
class InputNotes:
    """What reading the input found, besides the documents."""

    skipped: list[str] = field(default_factory=list)
    """What could not be read, with the reason."""
    passed_over: list[str] = field(default_factory=list)
    """The files in folders that weren't read, for their suffix."""
    files: dict[str, str] = field(default_factory=dict)
    """The real path of each document's file, by id."""
    origins: dict[str, str] = field(default_factory=dict)
    """The same for each id that the user didn't give, with "" if it came from no file."""


def read_documents(
    inputs: Input | Iterable[Input],
    skipped: list[str] | None = None,
    *,
    marks: bool = False,
    text_columns: Iterable[str] = (),
    slices: bool = False,
    notes: InputNotes | None = None,
) -> Iterator[Document]:
    """Raises BadInput at the end, if anything was wrong.

    Given `skipped`, what can't be read is listed there instead. A path that doesn't exist and
    an id that is used twice are still errors.

    `marks` takes <angle brackets> for events, and `slices` a table's other columns for its
    pairs' slices. `notes` is filled in as the documents are read.
    """
    problems: list[str] = []
    unreadable = problems if skipped is None else skipped
    seen: dict[str, str] = {}
    finder, reading = paths.Finder(formats.SUFFIXES), Reading(marks, tuple(text_columns), slices)
    for origin, (place, record) in _records(each_of(inputs), finder, reading):
        try:
            document = _validate(record)
        except BadInput as error:
            noted = problems if isinstance(error, paths.Missing) else unreadable
            noted += [f"{place}: {problem}" for problem in error.problems]
            continue
        if document.id in seen:
            problems.append(f"{place}: duplicate id {document.id!r}, as at {seen[document.id]}")
        seen[document.id] = place
        if notes and origin:
            notes.files[document.id] = origin
        if notes and isinstance(record, Mapping) and records.MADE_UP in record:
            notes.origins[document.id] = origin
        yield document
    if notes:
        notes.passed_over += finder.passed_over
    if problems or not seen:
        raise BadInput(*problems or [*(skipped or ()), "the input holds no documents"])


def each_of(inputs: Input | Iterable[Input]) -> Iterable[Input]:
    """A string, a mapping and a table can be iterated over too, but each is one input."""
    return [inputs] if isinstance(inputs, str | Path | Mapping | Frame) else inputs


def read_object(given: object, default_id: str) -> Document:
    """One JSON object, under the rules of JSON Lines. Raises BadInput."""
    return _validate(records.from_object(given, default_id, Reading()))


def _records(
    inputs: Iterable[Input], finder: paths.Finder, reading: Reading
) -> Iterator[tuple[str, Record]]:
    """Each record, after the real path of its file, if it has one."""
    for number, given in enumerate(inputs, start=1):
        place, name = f"document {number}", f"document-{number}"
        if isinstance(given, Frame):
            found = _guarded(
                f"table {number}", frames.read_frame(given, f"table-{number}", reading)
            )
        elif isinstance(given, str) and not paths.is_path(given):
            found = _guarded(place, formats.read_string(given, place, name, reading))
        elif isinstance(given, str | os.PathLike):
            yield from _files(finder, given, reading)
            continue
        else:
            found = iter([(place, records.from_object(given, name, reading))])
        yield from (("", record) for record in found)


def _files(
    finder: paths.Finder, given: str | Path, reading: Reading
) -> Iterator[tuple[str, Record]]:
    try:
        files = list(finder.find(Path(given)))
    except (BadInput, OSError) as error:
        yield "", (str(given), _as_problem(error))
        return
    for path, name in files:
        place, origin = ("standard input", "") if path == STDIN else (str(path), realpath(path))
        for record in _guarded(place, formats.read_file(path, place, name, reading)):
            yield origin, record


def _guarded(place: str, found: Iterator[Record]) -> Iterator[Record]:
    try:
        yield from found
    except (BadInput, OSError) as error:
        yield place, _as_problem(error)


def _as_problem(error: BadInput | OSError) -> BadInput:
    return error if isinstance(error, BadInput) else BadInput(f"can't be read: {error.strerror}")


def _validate(record: Mapping[str, Any] | BadInput) -> Document:
    if isinstance(record, BadInput):
        raise record
    try:
        document = Document(**{name: record[name] for name in Text.model_fields if name in record})
    except ValidationError as error:
        raise BadInput(*explain(error)) from None
    edges = [edge for block in document.blocks for edge in (block.start, block.end)]
    if [0, *edges, len(document.text)] != sorted([0, *edges, len(document.text)]):
        raise BadInput("its blocks must be in order, apart and inside the text; or leave them out")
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
