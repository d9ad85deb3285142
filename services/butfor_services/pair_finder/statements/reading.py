"""One pass over a report: its statements, and what the heads make of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.special import softmax

from butfor_services.pair_finder.statements.clauses import clause_of, cut_clauses, memberships
from butfor_services.pair_finder.statements.features import (
    Clause,
    Floats,
    pair_features,
    statement_features,
)
from butfor_services.pair_finder.statements.heads import (
    ROLES,
    Heads,
    PairScores,
    StatementScores,
)
from butfor_services.pair_finder.statements.sentences import Sentence, blank_out, read_sentences
from butfor_services.pair_finder.statements.windows import Window, Windows
from butfor_services.pair_finder.statements.wording import FOLLOWS_ON, HEDGE, reads_alone
from butfor_shared.inference import in_parallel
from butfor_shared.messages import Block
from butfor_shared.messages.documents import CAUSES

NO_CAUSE_ODDS = -1.4
"""In log odds. A third of what the heads were fitted on has no cause, and fewer real reports."""
DOUBT_WEIGHT = 0.5
"""How much a sentence that calls the cause unknown weighs against those that name one."""
RESULT_ODDS = -2
"""For a sentence that opens with "As a result" or the like. One in forty states a root cause."""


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
        probabilities: Floats = softmax(self.scores.roles, axis=1)
        return probabilities

    @cached_property
    def chances(self) -> Floats:
        """That each statement is the root cause. What they lack of 1 is that there is none."""
        no_cause = NO_CAUSE_ODDS + DOUBT_WEIGHT * max(0, self.doubts.max())
        starts = (self.sentences[clause.sentence].span[0] for clause in self.clauses)
        is_result = np.array([bool(FOLLOWS_ON.match(self.text, start)) for start in starts])
        answer = self.scores.answer + RESULT_ODDS * is_result
        chances: Floats = softmax(np.append(answer, no_cause))[:-1]
        return chances

    @cached_property
    def doubts(self) -> Floats:
        """Each sentence's log odds of saying that the cause is unknown."""
        log_odds: Floats = self.heads.unknown(self.sentence_means)
        return log_odds

    @cached_property
    def sentence_answers(self) -> Floats:
        """Each sentence's log odds of stating the root cause, against there being none."""
        log_odds = np.full(len(self.sentences), -np.inf, np.float32)
        np.logaddexp.at(log_odds, [clause.sentence for clause in self.clauses], self.scores.answer)
        return log_odds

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

    def is_hedged(self, statement: int) -> bool:
        sentence = self.sentences[self.clauses[statement].sentence]
        return bool(HEDGE.search(self.text, *sentence.span))

    def reads_alone(self, statement: int) -> bool:
        clause = self.clauses[statement]
        return clause.kind != "heading" and reads_alone(self.text, clause.span)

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
        windows = list(self.windows.of(text, dict(enumerate(sentences))))
        parts = in_parallel(partial(self._read_window, sentences), windows)
        clauses = [clause for found, _, _ in parts for clause in found]
        if not clauses:
            return None
        columns = zip(*(scores for _, scores, _ in parts), strict=True)
        scores = StatementScores(*map(np.concatenate, columns))
        sentence_means = np.concatenate([means for _, _, means in parts])
        return Reading(text, sentences, clauses, scores, sentence_means, self.heads)

    def _read_window(
        self, sentences: Sequence[Sentence], window: Window
    ) -> tuple[list[Clause], StatementScores, Floats]:
        states = self.backbone(window.ids)
        words = window.averages() @ states
        clauses = find_clauses(sentences, window, self.heads.bounds(words))
        members = memberships(clauses, window.firsts, len(words))
        scores = self.heads.statements(words, members, statement_features(clauses))
        return clauses, scores, window.sentence_averages() @ states


def find_clauses(sentences: Sequence[Sentence], window: Window, bounds: Floats) -> list[Clause]:
    return [
        clause_of(sentences, number, words)
        for number, first in window.firsts.items()
        for words in cut_clauses(bounds[first : first + len(sentences[number].words)])
    ]
