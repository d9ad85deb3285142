"""A raw report -> its events, and the pairs of them to judge."""

from collections import Counter

from butfor_services.pair_finder.pairs import Candidate, Found
from butfor_services.pair_finder.statements.actions import addressed, doubtful_actions
from butfor_services.pair_finder.statements.clauses import MOST_WORDS
from butfor_services.pair_finder.statements.events import (
    ReadEvent,
    causes_and_impacts,
    responses_and_actions,
)
from butfor_services.pair_finder.statements.links import Step, likely_steps
from butfor_services.pair_finder.statements.model import load_reader, load_rereader
from butfor_services.pair_finder.statements.quotes import quote_of, root_quote_of
from butfor_services.pair_finder.statements.reading import Reading
from butfor_services.pair_finder.statements.whys import answers_to_whys
from butfor_shared.excerpts import overlap
from butfor_shared.instructions import blank_instructions
from butfor_shared.messages import Event, Scores, Text
from butfor_shared.messages.documents import CAUSES
from butfor_shared.sentences import Span


def detect(document: Text) -> Found:
    """Blocks."""
    reading = load_reader().read(blank_instructions(document.text), document.blocks)
    return findings(load_rereader().reread(reading)) if reading else Found([])


def findings(reading: Reading) -> Found:
    chain = answers_to_whys(reading)
    story = _told_once(reading, causes_and_impacts(reading, chain), chain)
    aftermath = responses_and_actions(reading, story)
    has_action = any(told.role == "action" for told in aftermath)
    spans = [] if has_action else doubtful_actions(reading, story)
    aftermath = [told for told in aftermath if quote_of(reading, told.statements[0]) not in spans]
    in_order = sorted([*story, *aftermath], key=lambda told: min(told.statements))
    quotes = _quotes(reading, in_order)
    events = {
        told: _event(f"e{number}", told, reading.text, quotes)
        for number, told in enumerate(in_order, start=1)
    }
    linkable = [events[told] for told in story]

    actions = [told for told in aftermath if told.role == "action"]
    for action, places in zip(actions, addressed(reading, story, actions), strict=True):
        addresses = tuple(linkable[place].id for place in places)
        events[action] = events[action].model_copy(update={"addresses": addresses})
    doubtful = [_action(f"e{n}", s, reading.text) for n, s in enumerate(spans, len(events) + 1)]
    pairs = [_candidate(step, linkable, quotes) for step in likely_steps(reading, story, chain)]
    return Found(pairs, (*events.values(), *doubtful))


def _told_once(reading: Reading, events: list[ReadEvent], chain: list[int]) -> list[ReadEvent]:
    """A widened quote may take in a lesser event, which would then seem to follow from itself."""
    quotes = _quotes(reading, events)
    kept: list[ReadEvent] = []
    for event in sorted(events, key=_importance):
        quote = quotes[event.statements[0]]
        is_told = any(overlap(quote, quotes[other.statements[0]]) for other in kept)
        is_needed = event.role == "impact" or not set(chain).isdisjoint(event.statements)
        if is_needed or not is_told:
            kept.append(event)
    return [event for event in events if event in kept]


def _importance(told: ReadEvent) -> tuple[bool, bool, float]:
    """The least is the most important."""
    return told.role != "root-cause", told.role != "impact", -told.probability


def _quotes(reading: Reading, events: list[ReadEvent]) -> dict[int, Span]:
    told = {(reading.clauses[s].sentence, event) for event in events for s in event.statements}
    events_in = Counter(sentence for sentence, _ in told)
    quotes = {}
    for event in events:
        for statement in event.statements:
            if event.role == "root-cause":
                is_shared = events_in[reading.clauses[statement].sentence] > 1
                quotes[statement] = root_quote_of(reading, statement, shares_sentence=is_shared)
            else:
                quotes[statement] = quote_of(reading, statement)
    return quotes


def _event(name: str, told: ReadEvent, text: str, quotes: dict[int, Span]) -> Event:
    start, end = quotes[told.statements[0]]
    return Event(
        id=name,
        start=start,
        end=end,
        label=_label(text[start:end]),
        mentions=tuple(sorted({quotes[statement] for statement in told.statements})),
        role=told.role,
        suspected=told.suspected,
        probability=round(told.probability, 2) if told.role in CAUSES else None,
        addresses_guessed=told.role == "action",
    )


def _action(name: str, span: Span, text: str) -> Event:
    start, end = span
    label = _label(text[start:end])
    return Event(id=name, start=start, end=end, label=label, mentions=(span,), role="action")


def _label(quote: str) -> str:
    return " ".join(quote.split()[:MOST_WORDS])


def _candidate(step: Step, events: list[Event], quotes: dict[int, Span]) -> Candidate:
    """Each end is placed at the mention that gives the link its evidence."""
    cause, effect = (
        Event(id=event.id, start=quotes[at][0], end=quotes[at][1], label=event.label)
        for event, at in zip((events[step.cause], events[step.effect]), step.evidence, strict=True)
    )
    scores = Scores(forward=step.probability, backward=0, threshold=step.threshold)
    return Candidate(cause, effect, scores=scores)
