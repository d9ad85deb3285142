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
from butfor_shared.messages import Block
from butfor_shared.sentences import Span


@dataclass(frozen=True)
class Reading:
    text: str
    sentences: list[Sentence]
    clauses: list[Clause]
    scores: StatementScores
    heads: Heads

    @cached_property
    def roles(self) -> Floats:
        """Each statement's probability of each of ROLES."""
        return softmax(self.scores.roles)

    @cached_property
    def chances(self) -> Floats:
        """That each statement is the root cause. What they lack of 1 is that there is none."""
        return softmax(np.append(self.scores.answer, 0))[:-1]

    def probability(self, *roles: str) -> Floats:
        """That each statement has one of these roles."""
        return self.roles[:, [ROLES.index(role) for role in roles]].sum(axis=1)

    def tells_a_cause(self, statement: int) -> bool:
        is_suspected = self.scores.suspected[statement] > 0
        return bool(self.probability(*CAUSES)[statement] > 0.5 and not is_suspected)

    def reads_alone(self, statement: int) -> bool:
        return reads_alone(self.label(statement))

    def quote(self, statement: int) -> Span:
        return trim(self.text, self.clauses[statement].span)

    def label(self, statement: int) -> str:
        return " ".join(self.text[slice(*self.quote(statement))].split())

    def pairs(self, among: Sequence[int]) -> PairScores:
        features = pair_features(self.text, [self.clauses[place] for place in among])
        return self.heads.pairs(self.scores.vectors[among], features)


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
        clauses = [clause for found, _ in parts for clause in found]
        if not clauses:
            return None
        columns = zip(*(scores for _, scores in parts), strict=True)
        scores = StatementScores(*map(np.concatenate, columns))
        return Reading(text, sentences, clauses, scores, self.heads)

    def _read_window(
        self, sentences: Sequence[Sentence], window: Window
    ) -> tuple[list[Clause], StatementScores]:
        words = window.averages() @ self.backbone(window.ids)
        clauses = find_clauses(sentences, window, self.heads.bounds(words))
        members = memberships(clauses, window.firsts, len(words))
        return clauses, self.heads.statements(words, members, statement_features(clauses))


def find_clauses(sentences: Sequence[Sentence], window: Window, bounds: Floats) -> list[Clause]:
    return [
        clause_of(sentences, number, words)
        for number, first in window.firsts.items()
        for words in cut_clauses(bounds[first : first + len(sentences[number].words)])
    ]


def softmax(log_odds: Floats) -> Floats:
    odds = np.exp(log_odds - log_odds.max(axis=-1, keepdims=True))
    shares: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return shares


def sigmoid(log_odds: Floats) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
    return probabilities
