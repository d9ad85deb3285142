"""Joins the labels in labels/ to their sources' text. README.md gives the format."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from python_calamine import CalamineWorkbook

from butfor_services.dataset_producer.inputs import read_documents
from butfor_shared.messages import Text
from training.statements.labels import read_report

LABELS = Path(__file__).parent / "labels"
DEVELOPMENT = slice(3, None, 7)
"""The real sources that are kept back, to choose thresholds on."""
RELATIONS = {">": "supported", "?": "suspected", "~": "associated", "!": "unsupported"}
LABELLED = re.compile(r"([a-z]+): (.+)")


class Phrase(NamedTuple):
    """One event, worded in two ways."""

    noun: str
    clause: str


class Relation(NamedTuple):
    chain: tuple[Phrase, ...]
    """From the first cause to the last effect."""
    finding: str
    """Of the claim that each causes the next."""


@dataclass
class Labelled:
    source: Text
    relations: list[Relation] = field(default_factory=list)
    claims: list[tuple[str, str]] = field(default_factory=list)
    """Each with its label."""


def read_labels(name: str, data: Path) -> Iterator[Labelled]:
    for part in f"\n{(LABELS / f'{name}.txt').read_text()}".split("\n# ")[1:]:
        heading, *lines = part.strip().split("\n")
        where = heading.split()[0]
        is_real = "/" in where
        labelled = Labelled(_source(where, data) if is_real else next(read_documents([heading])))
        for line in lines:
            if found := LABELLED.fullmatch(line):
                label, claim = found.groups()
                own_words = _field(where, claim[1:], data) if claim.startswith("@") else None
                labelled.claims.append((own_words or claim, label))
            else:
                parts = re.split(r" ([>?~!]) ", line)
                chain = tuple(Phrase(*phrase.split("/")) for phrase in parts[::2])
                labelled.relations.append(Relation(chain, RELATIONS[parts[1]]))
        yield labelled


@cache
def headline_rows(name: str, data: Path) -> list[list[str]]:
    path = data / "causal-illusion" / "headlines" / f"{name}_headlines.xlsx"
    sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False)
    return [[str(cell) for cell in row] for row in sheet.to_python()[1:]]


def _source(where: str, data: Path) -> Text:
    file, _, row = where.partition("#")
    if file.endswith(".xlsx"):
        return Text(id=where, text=headline_rows("dataset", data)[int(row) - 1][1])
    return read_report(where, data)


def _field(where: str, name: str, data: Path) -> str:
    """What the source's own record says, or the headline that a model wrote for it."""
    file, _, row = where.partition("#")
    if file.endswith(".xlsx"):
        return headline_rows(name, data)[int(row) - 1][0]
    records = map(json.loads, (data / file).read_text().splitlines())
    return str(next(r[name] for r in records if str(r.get("id", r.get("acn"))) == row))
