"""Joins the labels in training/labels to the reports' text. The README there gives the format."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

from butfor_services.dataset_producer.inputs import read_documents
from butfor_shared.messages import Text
from butfor_shared.messages.documents import CAUSES
from butfor_shared.sentences import Span, split_sentences
from training.statements.reports import LabelledEvent, Report, shared_length

LABELS = Path(__file__).parent.parent / "labels"
HEADER = re.compile(r"^===( [^=\n]*|(?<=\n\n===))\n", re.MULTILINE)
MARK = re.compile(r"\{\{(~?)(\w+): *(.*?)\}\}")

Anchor = list[int]
"""A passage's offset and length in letters and digits, and their CRC-32 in lower case."""


def letters_of(text: str) -> str:
    return "".join(character.lower()[0] for character in text if character.isalnum())


def anchor(before: str, passage: str) -> Anchor:
    letters = letters_of(passage)
    return [len(letters_of(before)), len(letters), crc32(letters.encode())]


def real_reports(name: str, data: Path) -> Iterator[Report]:
    for line in (LABELS / f"{name}.jsonl").read_text().splitlines():
        labels = json.loads(line)
        yield _join(read_report(labels["id"], data), labels)


def read_report(name: str, data: Path) -> Text:
    file, _, record = name.partition("#")
    return next(
        read_documents([{"text": _narratives(data / file)[record]} if record else data / file])
    )


def written_reports() -> Iterator[Report]:
    for file in sorted((LABELS / "written").glob("*.txt")):
        _, *parts = HEADER.split(file.read_text())
        for number, (header, marked) in enumerate(zip(parts[::2], parts[1::2], strict=True)):
            labels = _read_marks(header, marked) | {"id": f"{file.stem}#{number}"}
            report = _join(next(read_documents([MARK.sub(r"\3", marked)])), labels)
            yield replace(report, cut=_giveaways(report), is_written=True)


def marked_passage(record: dict[str, Any]) -> str:
    return ((record.get("root cause") or {}).get("details") or "").strip()


def cloud_report(record: dict[str, Any]) -> str:
    """Some records hold the root cause's passage only apart from the rest."""
    text = "\n\n".join(str(record.get(part) or "") for part in ("summary", "details")).strip()
    passage = marked_passage(record)
    return text if passage in text else f"{text}\n\n{passage}"


@cache
def _narratives(file: Path) -> dict[str, str]:
    narratives = {}
    for record in map(json.loads, file.read_text().splitlines()):
        parts = [record.get(name) for name in ("title", "narrative", "analysis")]
        text = cloud_report(record) if "provider" in record else "\n\n".join(filter(None, parts))
        text = text.replace("_x000D_", "")
        narratives[str(record.get("id", record.get("acn")))] = text
    return narratives


def _giveaways(report: Report) -> list[Span]:
    """The sentences of every cause, but for steps that are not next to a root cause."""
    next_steps = {effect for event in report.root_causes for effect in event.causes}
    mentions = [
        mention
        for event in report.events
        if event.role in CAUSES and (event.role != "step" or event.id in next_steps)
        for mention in event.mentions
    ]
    sentences = split_sentences(report.text)
    return [span for span in sentences if any(shared_length(span, m) for m in mentions)]


def _read_marks(header: str, marked: str) -> dict[str, Any]:
    marks = [
        (mark[2], bool(mark[1]), anchor(MARK.sub(r"\3", marked[: mark.start()]), mark[3]))
        for mark in MARK.finditer(marked)
    ]
    events = []
    for name, role, *effects in (part.split() for part in header.split(";") if part.strip()):
        events.append(
            {
                "id": name,
                "role": role.rstrip("?"),
                "suspected": role.endswith("?"),
                "causes": re.findall(r"\w+", " ".join(effects)),
                "mentions": [at for mark, _, at in marks if mark == name],
                "vague": [at for mark, is_vague, at in marks if mark == name and is_vague],
            }
        )
    return {
        "events": events,
        "responses": [at for mark, _, at in marks if mark == "response"],
        "actions": [at for mark, _, at in marks if mark == "action"],
    }


def _join(document: Text, labels: dict[str, Any]) -> Report:
    """A passage is looked for near its offset, so labels outlast small changes to the readers."""
    letters = letters_of(document.text)
    places = [place for place, character in enumerate(document.text) if character.isalnum()]

    def locate(anchors: list[Anchor]) -> list[Span]:
        spans = []
        for offset, length, checksum in anchors:
            nearest = (offset + way * step for step in range(len(letters)) for way in (1, -1))
            for at in nearest:
                if at >= 0 and length and crc32(letters[at : at + length].encode()) == checksum:
                    spans.append((places[at], places[at + length - 1] + 1))
                    break
        return spans

    events = [
        LabelledEvent(**event | {key: locate(event.get(key, [])) for key in ("mentions", "vague")})
        for event in labels["events"]
    ]
    return Report(
        labels["id"],
        document.text,
        document.blocks,
        [event for event in events if event.mentions],
        *(locate(labels.get(key, [])) for key in ("responses", "actions", "cut")),
    )
