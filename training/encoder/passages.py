"""Join the labels in texts/real.jsonl to their passages of real reports."""

import json
import re
from pathlib import Path
from zlib import crc32

from training.encoder.markup import TEXTS, Mark, MarkedText
from training.statements.labels import Anchor, letters_of, read_report

_MARK = re.compile(r"(?P<letter>\d+):(?P<event>\w)(?:<(?P<causes>\w+))?")
_WORD = re.compile(r"\w+")


def read_passages(data: Path) -> list[MarkedText]:
    """A passage's title is its report's id."""
    passages = []
    for line in (TEXTS / "real.jsonl").read_text().splitlines():
        labels = json.loads(line)
        report = read_report(labels["id"], data).text
        passages.append(join_marks(labels["id"], report, labels["passage"], labels["marks"]))
    return passages


def join_marks(name: str, report: str, passage: Anchor, marks: str) -> MarkedText:
    places = [place for place, character in enumerate(report) if character.isalnum()]
    _, length, _ = passage
    first = _first_letter(name, letters_of(report), passage)
    start, end = places[first], places[first + length - 1] + 1
    text = report[start:end]
    words = {word.start(): word.span() for word in _WORD.finditer(text)}
    found = []
    for mark in _MARK.finditer(marks):
        word = words[places[first + int(mark["letter"])] - start]
        event = mark["letter"] if mark["event"] == "_" else mark["event"]
        found.append(Mark(word, word, event, mark["causes"] or ""))
    return MarkedText(name, text, found)


def _first_letter(name: str, letters: str, passage: Anchor) -> int:
    """The nearest match to its offset, so that labels outlast small changes to the readers."""
    offset, length, checksum = passage
    for at in sorted(range(len(letters)), key=lambda at: abs(at - offset)):
        if crc32(letters[at : at + length].encode()) == checksum:
            return at
    raise ValueError(f"{name} no longer holds the passage that was labelled")
