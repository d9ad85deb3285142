"""Cuts a sentence into statements, by the scores of its words."""

from collections.abc import Mapping, Sequence

import numpy as np

from butfor_services.pair_finder.statements.features import Clause, Floats
from butfor_services.pair_finder.statements.sentences import Sentence

FEWEST_WORDS, MOST_WORDS = 2, 40


def cut_clauses(scores: Floats) -> list[range]:
    """The likeliest runs of words that don't overlap; at least one, if there are enough words.

    `scores` has a row for each word: the log odds that it starts, is inside and ends a statement.
    """
    count = len(scores)
    if count < FEWEST_WORDS:
        return []
    starts, inside, ends = scores.T
    total = inside.cumsum()
    gains = (starts + inside - total)[:, None] + (total + ends)  # first word, last word
    lengths = np.arange(count) - np.arange(count)[:, None] + 1
    gains[(lengths < FEWEST_WORDS) | (lengths > MOST_WORDS)] = -np.inf

    best = np.zeros(count + 1)  # The gain of the best cutting of so many words, and its clauses.
    chosen: list[list[range]] = [[]]
    for last in range(count):
        ending_here = best[:count] + gains[:, last]
        first = int(ending_here.argmax())
        if ending_here[first] > best[last]:
            best[last + 1] = ending_here[first]
            chosen.append([*chosen[first], range(first, last + 1)])
        else:
            best[last + 1] = best[last]
            chosen.append(chosen[last])
    first, last = divmod(int(gains.argmax()), count)
    return chosen[-1] or [range(first, last + 1)]


def clause_of(sentences: Sequence[Sentence], number: int, words: range) -> Clause:
    sentence = sentences[number]
    span = sentence.words[words[0]][0], sentence.words[words[-1]][1]
    return Clause(span, words, number, sentence.kind)


def memberships(clauses: Sequence[Clause], firsts: Mapping[int, int], words: int) -> Floats:
    """A row for each clause, with 1 for its words. `firsts` has each sentence's first word."""
    members = np.zeros((len(clauses), words), np.float32)
    for row, clause in zip(members, clauses, strict=True):
        first = firsts[clause.sentence]
        row[first + clause.words.start : first + clause.words.stop] = 1
    return members
