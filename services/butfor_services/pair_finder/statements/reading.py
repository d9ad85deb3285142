"""One pass over a report: its statements, and what the heads make of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from butfor_services.pair_finder.statements.clauses import clause_of, cut_clauses, memberships
from butfor_services.pair_finder.statements.features import (
    Clause,
    Floats,
    pair_features,
    statement_features,
)
from butfor_services.pair_finder.statements.heads import (
    CAUSES,
    ROLES,
    Heads,
    PairScores,
    StatementScores,
)
from butfor_services.pair_finder.statements.sentences import Sentence, blank_out, read_sentences
from butfor_services.pair_finder.statements.windows import Window, Windows
from butfor_services.pair_finder.statements.wording import reads_alone, trim
from butfor_shared.inference import in_parallel
from butfor_shared.meaning import softmax
from butfor_shared.messages import Block

NO_CAUSE_ODDS = -2.5
"""In log odds. Half of what the heads were fitted on has no cause, and far fewer real reports."""
UNKNOWN_WEIGHT = 2
"""How much a sentence that calls the cause unknown weighs against those that name one."""


@dataclass(frozen=True)
class Reading:
    text: str
    sentences: list[Sentence]
    clauses: list[Clause]
    scores: StatementScores
    sentence_means: Floats
    heads: Heads

    @cached_property
    def roles(self) -> Floats:
        """Each statement's probability of each of ROLES."""
        return softmax(self.scores.roles)

    @cached_property
    def chances(self) -> Floats:
        """That each statement is the root cause. What they lack of 1 is that there is none."""
        says_unknown = max(0, self.heads.unknown(self.sentence_means).max())
        no_cause = NO_CAUSE_ODDS + UNKNOWN_WEIGHT * says_unknown
        return softmax(np.append(self.scores.answer, no_cause))[:-1]

    def probability(self, *roles: str) -> Floats:
        """That each statement has one of these roles."""
        summed: Floats = self.roles[:, [ROLES.index(role) for role in roles]].sum(axis=1)
        return summed

    def may_be_a_cause(self, statement: int) -> bool:
        is_suspected = self.scores.suspected[statement] > 0
        return bool(self.probability(*CAUSES)[statement] > 0.2 and not is_suspected)

    def is_question(self, statement: int) -> bool:
        _, end = self.sentences[self.clauses[statement].sentence].span
        return self.text[end - 1] == "?"

    def reads_alone(self, statement: int) -> bool:
        clause = self.clauses[statement]
        words = self.text[slice(*trim(self.text, clause.span))]
        return clause.kind != "heading" and reads_alone(words)

    def pairs(self, among: Sequence[int]) -> PairScores:
        return self.heads.pairs(*self.pair_inputs(among))

    def pair_inputs(self, among: Sequence[int]) -> tuple[Floats, Floats, Floats]:
        clauses = [self.clauses[place] for place in among]
        features = pair_features(self.text, clauses, self.scores.means[among])
        return self.scores.vectors[among], self.roles[among], features


@dataclass(frozen=True)
class Reader:
    backbone: Callable[[list[int]], Floats]
    """From tokens to their vectors."""
    windows: Windows
    heads: Heads

    def read(self, text: str, blocks: Sequence[Block]) -> Reading | None:
        """None if the text has no statement."""
        text = blank_out(text, [(b.start, b.end) for b in blocks if b.kind == "rejected"])
        sentences = list(read_sentences(text, blocks))
        windows = list(self.windows.of(text, sentences))
        parts = in_parallel(partial(self._read_window, sentences), windows)
        clauses = [clause for found, _, _ in parts for clause in found]
        if not clauses:
            return None
        columns = zip(*(scores for _, scores, _ in parts), strict=True)
        scores = StatementScores(*map(np.concatenate, columns))
        sentence_means = np.array([mean for _, _, means in parts for mean in means])
        return Reading(text, sentences, clauses, scores, sentence_means, self.heads)

    def _read_window(
        self, sentences: Sequence[Sentence], window: Window
    ) -> tuple[list[Clause], StatementScores, list[Floats]]:
        words = window.averages() @ self.backbone(window.ids)
        clauses = find_clauses(sentences, window, self.heads.bounds(words))
        members = memberships(clauses, window.firsts, len(words))
        scores = self.heads.statements(words, members, statement_features(clauses))
        by_sentence = np.split(words, list(window.firsts.values())[1:])
        return clauses, scores, [sentence.mean(axis=0) for sentence in by_sentence]


def find_clauses(sentences: Sequence[Sentence], window: Window, bounds: Floats) -> list[Clause]:
    return [
        clause_of(sentences, number, words)
        for number, first in window.firsts.items()
        for words in cut_clauses(bounds[first : first + len(sentences[number].words)])
    ]


def sigmoid(log_odds: Floats) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
    return probabilities
