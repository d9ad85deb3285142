"""Ranks root causes: events that lead to much, that little leads to, and that read like faults."""

import re
from collections import defaultdict
from math import log1p

from butfor_shared.excerpts import sentence_around
from butfor_shared.messages import Event
from butfor_shared.messages.links import Link, by_cause, chains_from

MOST = 10
BLAME = re.compile(
    r"\W(?:(?:root|underlying|primary|probable|original|main|real|actual|basic)"
    r"[ -](?:cause|reason|problem|issue|fault)"
    r"|(?:caused by|traced (?:\w+ ){0,3}to|stemm\w+ from|triggered by|the cause|turned out"
    r"|the reason|originat\w+ (?:in|from)|came down to)\b)"
)
"""For lower-case text. `re` can scan quickly for a character, and not for a word's edge."""
HEADING = re.compile(r"^(?=[^\n.:]{3,60}:?$)[^\n]*", re.M)
EXPLAINS = re.compile(r"cause|why|went wrong|analysis|finding|investigat", re.I)
LOOKS_AHEAD = re.compile(
    r"action|next steps|follow|remedia|recommend|prevent|went well|lesson|mitigat|resol|recover",
    re.I,
)
GONE_WRONG = re.compile(
    r"\b(?:no|not|never|nobody|without|\w+n['’]t|missing|missed|omit\w+|skip\w+|forg[eo]t\w*|wrong\w*"
    r"|incorrect\w*|mis(?:config|label|read|take)\w*|typo|bug|expired|lapsed|worn|corro\w+)\b",
    re.I,
)
# A log line records a symptom.
LOG_LINE = re.compile(
    r"\b(?:ERROR|FATAL|PANIC|WARN(?:ING)?|CRIT(?:ICAL)?|INFO|ALARM)\b|:(?<=\d:)\d\d:\d\d"
)
# A sentence wholly in the present tense says how things work, not what happened.
PAST = re.compile(
    r"\b(?<!\bis )(?<!\bare )(?<!\bbe )(?:\w{2,}ed|was|were|had|did|went|ran|left|put|took|made"
    r"|fell|broke|began|came|got|grew|sent|hit|cut|set|lost|held|led|kept|gave|found|froze|struck)\b",
    re.I,
)


def rank_root_causes(among: list[Event], links: list[Link], text: str) -> list[str]:
    if len(causes := {link.cause for link in links}) < 2:
        return list(causes)
    explained: dict[str, float] = defaultdict(float)
    for link in links:
        explained[link.effect] = max(explained[link.effect], link.strength)
    events, effects = {event.id: event for event in among}, by_cause(links)
    headings = list(HEADING.finditer(text))

    def score(cause: str) -> float:
        reached = chains_from(effects, cause).items()
        influence = sum(p * (len(events[effect].mentions) or 1) for effect, (p, _) in reached)
        emphasis = max(_emphasis(text, span, headings) for span in _spans(events[cause]))
        fault = events[cause].fault
        standing = log1p(influence) * (1.25 - explained[cause]) * emphasis
        return standing if fault is None else standing * fault

    return sorted(effects, key=score, reverse=True)[:MOST]


def _spans(event: Event) -> tuple[tuple[int, int], ...]:
    return event.mentions or ((event.start, event.end),)


def _emphasis(text: str, span: tuple[int, int], headings: list[re.Match[str]]) -> float:
    start, end = sentence_around(text, span)
    blames = BLAME.search(f" {text[start:end].lower()}")
    if not blames and LOG_LINE.search(text, start, end):
        return 0.25
    heading = next((h[0] for h in reversed(headings) if h.end() <= start), "")
    section = 1.5 if EXPLAINS.search(heading) else 0.5 if LOOKS_AHEAD.search(heading) else 1.0
    blame = 2.0 if blames else 1.0 if PAST.search(text, start, end) else 0.5
    return section * blame * (1.5 if GONE_WRONG.search(text, *span) else 1.0)
