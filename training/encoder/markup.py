"""Read the model-labelled texts in texts/, whose markup texts/README.md describes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from butfor_shared.sentences import Span

TEXTS = Path(__file__).parent / "texts"

_MARK = re.compile(r"\[(?P<phrase>[^\[\]]+) (?P<event>[A-Za-z_])\??(?:<(?P<causes>[A-Za-z]+))?\]")
_HEAD = re.compile(r"\*(\w+)")


@dataclass(frozen=True)
class Mark:
    head: Span
    phrase: Span
    event: str
    causes: str


@dataclass(frozen=True)
class MarkedText:
    title: str
    text: str
    marks: list[Mark]

    def same(self) -> NDArray[np.bool_]:
        events = np.array([mark.event for mark in self.marks])
        return np.asarray(events[:, None] == events)

    def reached(self, via: Iterable[int]) -> NDArray[np.bool_]:
        """Whether stated links lead from mention a to mention b, passing only those in `via`."""
        same = self.same()
        stated = np.array([[a.event in b.causes for b in self.marks] for a in self.marks])
        links = stated @ same
        for step in via:
            links |= links[:, step, None] & links[step]
        return np.asarray(links & ~same)


def read_texts(folder: str) -> list[MarkedText]:
    texts = []
    for path in sorted((TEXTS / folder).glob("*.txt")):
        blocks = re.split(r"^# ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
        texts += [parse(*block.strip().split("\n", 1)) for block in blocks]
    return texts


def parse(title: str, source: str) -> MarkedText:
    text, marks, done = "", [], 0
    for match in _MARK.finditer(source):
        text += source[done : match.start()]
        done, start = match.end(), len(text)
        text += match["phrase"].replace("*", "")
        starred = _HEAD.search(match["phrase"])
        head = (start + starred.start(), start + starred.end() - 1) if starred else None
        if not head and " " in match["phrase"]:
            raise ValueError(f"{title}: {match.group()} needs a * before its head word")
        phrase = (start, len(text))
        event = str(start) if match["event"] == "_" else match["event"]
        marks.append(Mark(head or phrase, phrase, event, match["causes"] or ""))
    text += source[done:]
    if unknown := {c for mark in marks for c in mark.causes} - {mark.event for mark in marks}:
        raise ValueError(f"{title}: no events named {sorted(unknown)}")
    if stray := re.search(r".{0,30}[\[\]].{0,30}", text):
        raise ValueError(f"{title}: broken markup near {stray.group()!r}")
    return MarkedText(title, text, marks)
