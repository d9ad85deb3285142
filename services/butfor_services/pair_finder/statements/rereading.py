"""A second reading, of the sentences that the first found likeliest to state the root cause.

The first reads a window at a time, so it can't tell an incident's own fault from a lesser one that
is told pages later. The second has them side by side, with the harm that is to be explained.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from butfor_services.pair_finder.statements.features import Floats
from butfor_services.pair_finder.statements.heads import Heads
from butfor_services.pair_finder.statements.reading import Reading
from butfor_services.pair_finder.statements.windows import Window, Windows
from butfor_services.pair_finder.statements.wording import POINTS_BACK

CANDIDATES, MOST_WORDS, WINDOW_TOKENS = 6, 230, 480
LATENESS = 0.01
"""Taken, for each sentence before it, from a statement's probability of being the impact."""


@dataclass(frozen=True)
class Rereader:
    backbone: Callable[[list[int]], Floats]
    windows: Windows
    heads: Heads

    def reread(self, reading: Reading) -> Reading:
        """Its statements' odds of being the root cause are then the mean of both readings'."""
        first = reading.sentence_answers
        numbers, scores = [], []
        for window in lay_out(self.windows, reading, shortlist(reading, first)):
            states = self.backbone(window.ids)
            numbers += list(window.firsts)
            scores += list(self.heads.second_answer(window.sentence_averages() @ states, states))
        second = np.full_like(first, min(scores))
        second[numbers] = scores

        places = [clause.sentence for clause in reading.clauses]
        within_sentence = reading.scores.answer - first[places]
        answer = (first[places] + second[places]) / 2 + within_sentence
        return replace(reading, scores=reading.scores._replace(answer=answer))


def shortlist(reading: Reading, answers: Floats) -> list[int]:
    """Sentences' numbers: the impact, any doubt, the likeliest answers, and what they lean on."""
    places = np.array([clause.sentence for clause in reading.clauses])
    impact = int(places[(reading.probability("impact") - LATENESS * places).argmax()])
    doubts = [int(reading.doubts.argmax())] if reading.doubts.max() > 0 else []
    candidates = (-answers).argsort(kind="stable")[:CANDIDATES].tolist()
    antecedents = [
        number - 1
        for number in candidates
        if number and POINTS_BACK.match(reading.text, reading.sentences[number].span[0])
    ]
    chosen, words = [], 0
    for number in dict.fromkeys([*candidates[:1], impact, *doubts, *candidates, *antecedents]):
        length = len(reading.sentences[number].words)
        if words + length <= MOST_WORDS:
            chosen.append(number)
            words += length
    return chosen


def lay_out(windows: Windows, reading: Reading, numbers: list[int]) -> list[Window]:
    """In the report's order, each under its heading. They nearly always fit one window."""
    headings = [n for n, sentence in enumerate(reading.sentences) if sentence.kind == "heading"]
    above = {max((n for n in headings if n < number), default=number) for number in numbers}
    sentences = {number: reading.sentences[number] for number in sorted(above.union(numbers))}
    return list(windows.of(reading.text, sentences, WINDOW_TOKENS))
