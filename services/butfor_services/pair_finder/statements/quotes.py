"""Chooses the words that stand for each statement."""

from collections import Counter
from collections.abc import Sequence

from butfor_services.pair_finder.statements.clauses import MOST_WORDS
from butfor_services.pair_finder.statements.events import ReadEvent
from butfor_services.pair_finder.statements.features import Clause
from butfor_services.pair_finder.statements.reading import Reading
from butfor_services.pair_finder.statements.wording import trim
from butfor_shared.sentences import Span

TERSE = 4
"""So few words, as in "a software bug", seldom say what was at fault and what was wrong with it."""


def quotes_of(reading: Reading, events: list[ReadEvent]) -> dict[int, Span]:
    """A fragment takes in its sentence. So does a root cause that is terse, or alone there."""
    told = {(reading.clauses[s].sentence, event) for event in events for s in event.statements}
    events_in = Counter(sentence for sentence, _ in told)
    quotes = {}
    for event in events:
        for statement in event.statements:
            clause = reading.clauses[statement]
            may_say_more = len(clause.words) <= TERSE or events_in[clause.sentence] == 1
            if (event.role == "root-cause" and may_say_more) or not reading.reads_alone(statement):
                span = widened(clause, reading.clauses, reading.sentences[clause.sentence].words)
            else:
                span = clause.span
            quotes[statement] = trim(reading.text, span)
    return quotes


def widened(clause: Clause, clauses: Sequence[Clause], words: Sequence[Span]) -> Span:
    """The most of its sentence's words that make a label, without cutting through a clause."""
    parts = [other.words for other in clauses if other.sentence == clause.sentence]
    starts = [0, *(part.start for part in parts if part.start <= clause.words.start)]
    stops = [len(words), *(part.stop for part in parts if part.stop >= clause.words.stop)]
    runs = [range(start, stop) for start in starts for stop in stops]
    longest = max((run for run in runs if len(run) <= MOST_WORDS), key=len)
    return words[longest[0]][0], words[longest[-1]][1]
