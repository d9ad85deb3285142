"""Chooses the words that stand for a statement."""

from butfor_services.pair_finder.statements.clauses import MOST_WORDS
from butfor_services.pair_finder.statements.reading import Reading
from butfor_services.pair_finder.statements.wording import BARE_PRONOUN, reads_alone, trim
from butfor_shared.sentences import Span

TERSE = 10
"""So few words often say what was at fault, but not what was wrong with it."""


def quote_of(reading: Reading, statement: int) -> Span:
    """Its own words, if they read alone."""
    if reading.reads_alone(statement):
        return trim(reading.text, reading.clauses[statement].span)
    return _widened(reading, statement)


def has_a_readable_quote(reading: Reading, statement: int) -> bool:
    is_heading = reading.clauses[statement].kind == "heading"
    return not is_heading and reads_alone(reading.text, quote_of(reading, statement))


def root_quote_of(reading: Reading, statement: int, *, shares_sentence: bool) -> Span:
    """It says as much as it can without telling another event too, and what its "this" means."""
    clause = reading.clauses[statement]
    if shares_sentence and len(clause.words) > TERSE:
        start, end = quote_of(reading, statement)
    else:
        start, end = _widened(reading, statement)
    sentence = reading.sentences[clause.sentence]
    if BARE_PRONOUN.match(reading.text, start) and not sentence.opens_line:
        earlier, _ = reading.sentences[clause.sentence - 1].span
        if len(reading.text[earlier:end].split()) <= MOST_WORDS:
            return trim(reading.text, (earlier, end))
    return start, end


def _widened(reading: Reading, statement: int) -> Span:
    """As much of its sentence as makes a label, without cutting through a clause."""
    clause = reading.clauses[statement]
    words = reading.sentences[clause.sentence].words
    parts = [other.words for other in reading.clauses if other.sentence == clause.sentence]
    starts = [0, *(part.start for part in parts if part.start <= clause.words.start)]
    stops = [len(words), *(part.stop for part in parts if part.stop >= clause.words.stop)]
    runs = [range(start, stop) for start in starts for stop in stops]
    longest = max((run for run in runs if len(run) <= MOST_WORDS), key=len)
    return trim(reading.text, (words[longest[0]][0], words[longest[-1]][1]))
