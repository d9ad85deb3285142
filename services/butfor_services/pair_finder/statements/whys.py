"""A run of why-questions shows a chain of causes by its layout alone."""

import re
from itertools import pairwise

from butfor_services.pair_finder.statements.reading import Reading

WHY = re.compile(r"(?:\W*\w+\b){0,2}?\W*why\b[^?]*\?\W*", re.IGNORECASE)
FEWEST_QUESTIONS = 3
LONGEST_ANSWER = 3
"""In sentences."""


def answers_to_whys(reading: Reading) -> list[int]:
    """The statement that answers each question of the longest run, the deepest cause last.

    Such a run often peters out in "nobody knows", so it ends at the last that may be a cause.
    """
    questions = max(_runs_of_questions(reading), key=len, default=[])
    if len(questions) < FEWEST_QUESTIONS:
        return []
    answers = []
    for question, following in pairwise([*questions, questions[-1] + 2]):
        clauses = enumerate(reading.clauses)
        told = [place for place, clause in clauses if question < clause.sentence < following]
        if told:
            answers.append(max(told, key=lambda place: reading.scores.answer[place]))
    while answers and not reading.may_be_a_cause(answers[-1]):
        answers.pop()
    return answers


def _runs_of_questions(reading: Reading) -> list[list[int]]:
    runs: list[list[int]] = []
    for number, sentence in enumerate(reading.sentences):
        if WHY.fullmatch(reading.text[slice(*sentence.span)]):
            if not runs or number - runs[-1][-1] > LONGEST_ANSWER + 1:
                runs.append([])
            runs[-1].append(number)
    return runs
