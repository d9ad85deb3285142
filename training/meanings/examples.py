"""The statements to fit on, and the ways in which they are varied. README.md gives the format."""

import re
from pathlib import Path
from random import Random
from typing import NamedTuple

import yaml

from butfor_shared.messages.categories import DEFAULT_CATEGORIES
from training.statements.labels import real_reports, written_reports
from training.statements.reports import Report, shared_length

HERE = Path(__file__).parent
BROAD = " (broad)"
VAGUE = ("a bad release", "a bad configuration change", "overload", "human error")
VAGUE += ("equipment that failed", "a skipped step")
"""Beside one of these, a specific fault is still that fault."""
WITH_AN_EFFECT = ("{0}, so {1}", "{1} because {0}", "{1} after {0}", "{0}, and {1}", "{1}: {0}")
WITH_A_VAGUE_CAUSE = ("{1}: {0}", "{1}, and {0}")
OPENINGS = ("the root cause was that", "investigation showed that", "engineers determined that")
OPENINGS += ("14:05 we found that", "Identified:", "it turned out that", "this was due to")
OPENINGS += ("On 12 March 2021,",)
FAULTS_PER_OTHER, ASIDES_PER_REPORT = 4, 6
MOST_WORDS, MOST_ADDED_WORDS = 24, 12
DROPPED_SHARE, JARGON_SHARE = 0.04, 0.3


class Kind(NamedTuple):
    name: str
    category: str
    is_broad: bool
    statements: list[str]


def read_kinds() -> list[Kind]:
    kinds = []
    for category in DEFAULT_CATEGORIES:
        file = HERE / "faults" / f"{category.name.lower().replace(' ', '-')}.txt"
        for part in file.read_text().split("== ")[1:]:
            heading, *statements = part.strip().splitlines()
            name = heading.removesuffix(BROAD)
            kinds.append(Kind(name, category.name, name != heading, statements))
    return kinds


class Examples:
    """A statement that tells no fault has the class after the last kind's."""

    def __init__(self, kinds: list[Kind], data: Path) -> None:
        self._kinds, self._random = kinds, Random(0)
        self._names: dict[str, list[str]] = yaml.safe_load((HERE / "names.yaml").read_text())
        self._vague = [text for kind in kinds if kind.name in VAGUE for text in kind.statements]
        self._vague = [text for text in self._vague if len(text.split()) < MOST_ADDED_WORDS]

        # The pipeline records are left out, since the benchmark scores on their like.
        reports = [*written_reports(), *real_reports("fit", data)]
        reports = [report for report in reports if "phmsa" not in report.id]
        impacts = [text for report in reports for text in _impacts(report)]
        asides = [text for report in reports for text in self._asides(report)]
        written = (HERE / "no-fault.txt").read_text().splitlines()
        self._faultless = [impacts, impacts, asides, written]
        words = {word for text in asides for word in text.split()}
        self._jargon = sorted(word for word in words if not word.isalpha() and 3 < len(word) < 14)

    def draw(self) -> list[tuple[str, int]]:
        """Each statement with its class, worded anew on each call."""
        drawn = [
            (self._reworded(statement, is_specific=not kind.is_broad), number)
            for number, kind in enumerate(self._kinds)
            for statement in kind.statements
        ]
        for _ in range(len(drawn) // FAULTS_PER_OTHER):
            drawn.append((self._reworded(self._no_fault(), is_specific=False), len(self._kinds)))
        return drawn

    def _asides(self, report: Report) -> list[str]:
        """Some sentences that no label touches."""
        labelled = [span for event in report.events for span in event.mentions]
        labelled += [*report.responses, *report.actions, *report.cut]
        asides = [
            _first_words(sentence[0], MOST_WORDS)
            for sentence in re.finditer(r"[^\n.]{20,}", report.text)
            if not any(shared_length(sentence.span(), span) for span in labelled)
        ]
        return self._random.sample(asides, min(len(asides), ASIDES_PER_REPORT))

    def _no_fault(self) -> str:
        return self._random.choice(self._random.choice(self._faultless))

    def _reworded(self, statement: str, is_specific: bool) -> str:
        """With the clutter of a real report, which must not change its class."""
        choose, share = self._random.choice, self._random.random()
        if share < 0.25:
            effect = _first_words(self._no_fault(), MOST_ADDED_WORDS)
            statement = choose(WITH_AN_EFFECT).format(statement, effect)
        elif share < 0.33 and is_specific:
            statement = choose(WITH_A_VAGUE_CAUSE).format(statement, choose(self._vague))
        elif share < 0.45:
            statement = f"{choose(OPENINGS)} {statement}"
        statement = re.sub("|".join(self._names), lambda n: choose(self._names[n[0]]), statement)
        words = [word for word in statement.split() if self._random.random() > DROPPED_SHARE]
        if self._random.random() < JARGON_SHARE:
            words.insert(self._random.randint(0, len(words)), choose(self._jargon))
        return " ".join(words) or statement


def _impacts(report: Report) -> list[str]:
    spans = [span for event in report.events if event.role == "impact" for span in event.mentions]
    return [_first_words(report.text[start:end], MOST_WORDS) for start, end in spans]


def _first_words(text: str, count: int) -> str:
    return " ".join(text.split()[:count])
