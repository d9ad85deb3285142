"""Chooses the words that stand for each statement."""

from collections import Counter

from butfor_services.pair_finder.statements.clauses import MOST_WORDS
from butfor_services.pair_finder.statements.events import Told
from butfor_services.pair_finder.statements.reading import Reading
from butfor_services.pair_finder.statements.wording import trim
from butfor_shared.sentences import Span


def quotes_of(reading: Reading, events: list[Told]) -> dict[int, Span]:
    """A root cause or a fragment takes its whole sentence, if no other event is told there."""
    told = {(reading.clauses[s].sentence, n) for n, e in enumerate(events) for s in e.statements}
    events_in = Counter(sentence for sentence, _ in told)
    quotes = {}
    for event in events:
        for statement in event.statements:
            clause = reading.clauses[statement]
            sentence = reading.sentences[clause.sentence]
            is_free = events_in[clause.sentence] == 1
            fits = len(reading.text[slice(*sentence.span)].split()) <= MOST_WORDS
            needs_more = event.role == "root-cause" or not reading.reads_alone(statement)
            span = sentence.span if is_free and fits and needs_more else clause.span
            quotes[statement] = trim(reading.text, span)
    return quotes
