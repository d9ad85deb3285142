"""What each action may address, and the actions that the reading is unsure of."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.special import expit

from butfor_services.pair_finder.statements.events import POSSIBLE, ReadEvent
from butfor_services.pair_finder.statements.quotes import quote_of
from butfor_services.pair_finder.statements.reading import Reading
from butfor_services.pair_finder.statements.wording import trim
from butfor_shared.messages.documents import AFTERMATH
from butfor_shared.sentences import Span

ADDRESSES = 0.35
ACTIONS_AT_ONCE = 50
MOST_LISTED = 10

TITLE = re.compile(
    r"[\W\d]*(?:\w+ ){0,2}?(?:action (?:item|plan)|actionable|follow[- ]?up|next step|to[- ]?do"
    r"|(?:corrective|preventa?t?ive) (?:action|measure)|recommendation)s?(?: \w+){0,2}(?::|$)",
    re.IGNORECASE,
)
TICKET = re.compile(r"https?://|#\d|\b[A-Z]+-?\d{2,}\b")
INTENTION = re.compile(r"\b(?:will|shall|(?:plan|intend|going|need)s? to)\b", re.IGNORECASE)
NOTHING = re.compile(r"\W*(?:none|no|n/a)\b", re.IGNORECASE)


def addressed(
    reading: Reading, events: list[ReadEvent], actions: list[ReadEvent]
) -> Iterator[list[int]]:
    """For each action, the places of the events that it seems to be about. It is a rough guess."""
    statements = [statement for event in events for statement in event.statements]
    owners = np.array([place for place, event in enumerate(events) for _ in event.statements], int)
    for first in range(0, len(actions), ACTIONS_AT_ONCE):
        batch = [action.statements[0] for action in actions[first : first + ACTIONS_AT_ONCE]]
        scores = expit(reading.pairs([*batch, *statements]).addresses)
        for row in scores[: len(batch), len(batch) :]:
            yield sorted(set(owners[row > ADDRESSES].tolist()))


def doubtful_actions(reading: Reading, events: list[ReadEvent]) -> list[Span]:
    """For a report with no sure action, which would otherwise be said to plan nothing.

    They are what it lists under a title such as "Action items", or else its likeliest statement.
    """
    if listed := list(islice(_listed(reading), MOST_LISTED)):
        return listed
    # One that tells of a repair and of a plan is mostly read as the repair.
    looks_ahead = [bool(INTENTION.search(reading.text, *clause.span)) for clause in reading.clauses]
    chances = np.where(looks_ahead, reading.probability(*AFTERMATH), reading.probability("action"))
    chances[[statement for event in events for statement in event.statements]] = 0
    return [quote_of(reading, int(chances.argmax()))] if chances.max() > POSSIBLE else []


def _listed(reading: Reading) -> Iterator[Span]:
    """A bare ticket or link has no words for the model to go by."""
    text, is_under_title, previous_kind = reading.text, False, ""
    for sentence in reading.sentences:
        start, end = sentence.span
        title = TITLE.match(text, start, end) if sentence.opens_line else None
        if title or sentence.kind == "heading":
            is_under_title = bool(title)
        start = title.end() if title else start
        # A table's first row is its header.
        is_entry = sentence.kind == "item" or sentence.kind == previous_kind == "row"
        is_task = (is_entry and sentence.opens_line) or TICKET.search(text, start, end)
        if is_under_title and is_task and start < end and not NOTHING.match(text, start):
            yield trim(text, (start, end))
        previous_kind = sentence.kind
