"""Claims made from the reports whose causes and links are labelled, in the reports' own words."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

from butfor_shared.messages import Text
from training.claims.labels import Labelled, Phrase
from training.claims.wordings import ASSERTED, HEDGED, word
from training.statements.labels import real_reports
from training.statements.reports import LabelledEvent, Report

LONGEST_REPORT = 5000
"""In characters."""
# A mention with one of these is a claim in itself, and can't be one end of another.
LINKED = re.compile(
    r"caus|due to|result|led to|possib|probab|likely|suspect|\bmay\b|might|could have|[{}]|\. ",
    re.IGNORECASE,
)


def from_graphs(data: Path, count: int, rng: Random) -> Iterator[Labelled]:
    """Reports with a suspected cause come first, since those are scarce."""
    reports = [report for report in real_reports("fit", data) if len(report.text) < LONGEST_REPORT]
    rng.shuffle(reports)
    reports.sort(key=lambda report: not any(event.suspected for event in report.events[:2]))
    for report in reports[:count]:
        source = Text(id=report.id, text=report.text, blocks=tuple(report.blocks))
        if claims := list(_claims(report, rng)):
            yield Labelled(source, claims=claims)


def _claims(report: Report, rng: Random) -> Iterator[tuple[str, str]]:
    phrases = {event.id: _phrase(report, event, rng) for event in report.events}
    suspected = {event.id for event in report.events if event.suspected}
    links = [
        (cause, effect, event.id in suspected)
        for event in report.events
        for name in event.causes
        if (cause := phrases[event.id]) and (effect := phrases.get(name)) and name not in suspected
    ]
    rng.shuffle(links)
    for cause, effect, _ in [link for link in links if link[2]][:1]:
        yield word(rng.choice(ASSERTED), cause, effect), "suspected"
        if rng.random() < 0.4:
            yield word(rng.choice(HEDGED), cause, effect), "supported"
    for cause, effect, _ in [link for link in links if not link[2]][:1]:
        yield word(rng.choice(ASSERTED), cause, effect), "supported"
        yield word(rng.choice(ASSERTED), effect, cause), "reversed"


def _phrase(report: Report, event: LabelledEvent, rng: Random) -> Phrase | None:
    mentions = [" ".join(report.text[start:end].lower().split()) for start, end in event.mentions]
    usable = [words for words in mentions if len(words.split()) <= 14 and not LINKED.search(words)]
    return Phrase(words := rng.choice(usable), words) if usable else None
