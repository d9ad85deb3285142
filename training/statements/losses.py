"""How far the network is from one report's labels."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as binary_loss
from torch.nn.functional import cross_entropy, dropout

from butfor_services.pair_finder.statements.clauses import MOST_WORDS, clause_of, memberships
from butfor_services.pair_finder.statements.features import (
    Clause,
    pair_features,
    statement_features,
)
from butfor_services.pair_finder.statements.heads import ROLES, Heads, StatementScores
from butfor_services.pair_finder.statements.reading import find_clauses
from butfor_services.pair_finder.statements.sentences import Sentence, read_sentences
from butfor_services.pair_finder.statements.windows import Window, Windows
from butfor_shared.messages.documents import CAUSES
from butfor_shared.sentences import Span
from training.statements.pairs import pair_loss, pair_targets
from training.statements.reports import LabelledEvent, Report, shared_length, states_an_answer

BARE_WINDOWS = 2
"""The most windows with no labelled event that are read of a report at a time."""


class Example(NamedTuple):
    clause: Clause
    role: str
    event: LabelledEvent | None = None


def report_loss(
    heads: Heads, states_of: Callable[[Window], Tensor], windows: Windows, report: Report
) -> Tensor | None:
    """None if the report has no statement."""
    sentences = list(read_sentences(report.text, report.blocks))
    labelled = _labelled(report, sentences)
    laid_out = list(windows.of(report.text, dict(enumerate(sentences))))
    examples, parts, bounds_losses = [], [], []
    for window in _worth_reading(laid_out, labelled):
        words = dropout(torch.from_numpy(window.averages()) @ states_of(window), 0.1)
        bounds = heads.bounds(words)
        here = [example for example in labelled if example.clause.sentence in window.firsts]
        bounds_losses += _bounds_losses(bounds, here, sentences, window, report)
        here += _found(find_clauses(sentences, window, bounds.detach().numpy()), here, report)
        if clauses := [example.clause for example in here]:
            members = torch.from_numpy(memberships(clauses, window.firsts, len(words)))
            features = torch.from_numpy(statement_features(clauses))
            parts.append(heads.statements(words, members, features))
            examples += here
    if not examples:
        return None
    scores = StatementScores(*map(torch.cat, zip(*parts, strict=True)))
    spans = [example.clause.span for example in examples]
    loss = _role_loss(scores, examples) + answer_loss(scores.answer, spans, report)
    loss += sum(bounds_losses) / (len(bounds_losses) + 2) / 2
    return loss + _links_loss(heads, scores, examples, report)


def _labelled(report: Report, sentences: Sequence[Sentence]) -> list[Example]:
    examples = []
    for event in report.events:
        for mention in event.mentions:
            shares = [shared_length(mention, sentence.span) for sentence in sentences]
            if any(shares):
                number = shares.index(max(shares))
                words = enumerate(sentences[number].words)
                inside = [place for place, word in words if shared_length(mention, word)]
                clause = clause_of(sentences, number, range(inside[0], inside[-1] + 1))
                examples.append(Example(clause, event.role, event))
    return examples


def _found(clauses: list[Clause], labelled: list[Example], report: Report) -> list[Example]:
    """The network's own clauses are examples too, or it would know an event by its tidy edges."""
    spans = [example.clause.span for example in labelled]
    examples = []
    for clause in clauses:
        if not any(shared_length(clause.span, span) for span in spans):
            examples.append(Example(clause, report.aftermath_at(clause.span)))
        elif clause.span not in spans and (event := report.event_at(clause.span)):
            examples.append(Example(clause, event.role, event))
    return examples


def _worth_reading(windows: list[Window], labelled: list[Example]) -> list[Window]:
    sentences = {example.clause.sentence for example in labelled}
    bare = [window for window in windows if sentences.isdisjoint(window.firsts)]
    kept = random.sample(bare, min(len(bare), BARE_WINDOWS))
    return [window for window in windows if window not in bare or window in kept]


def _bounds_losses(
    bounds: Tensor,
    labelled: list[Example],
    sentences: Sequence[Sentence],
    window: Window,
    report: Report,
) -> list[Tensor]:
    """One for each sentence whose statements are known. A response or an action is whole."""
    losses = []
    for number, first in window.firsts.items():
        words = sentences[number].words
        clauses = [e.clause.words for e in labelled if e.clause.sentence == number]
        weight = 1.0
        if not clauses and report.aftermath_at(sentences[number].span) != "none":
            opens_with_a_word = report.text[words[0][0]].isalpha()
            if opens_with_a_word and len(words) <= MOST_WORDS:
                clauses, weight = [range(len(words))], 0.2
        if clauses:
            target = torch.zeros(len(words), 3)
            for clause in clauses:
                target[clause[0], 0] = target[clause, 1] = target[clause[-1], 2] = 1
            each = binary_loss(bounds[first : first + len(words)], target, reduction="none")
            losses.append(weight * (each.sum(0) @ torch.tensor([1, 0.3, 1])))
    return losses


def _role_loss(scores: StatementScores, examples: list[Example]) -> Tensor:
    roles = torch.tensor([ROLES.index(example.role) for example in examples])
    loss = cross_entropy(scores.roles, roles, reduction="sum") / (4 * len(examples) ** 0.5)
    causes = [(row, e.event) for row, e in enumerate(examples) if e.event and e.role in CAUSES]
    if causes:
        suspected = torch.tensor([float(event.suspected) for _, event in causes])
        loss += binary_loss(scores.suspected[[row for row, _ in causes]], suspected) / 2
    return loss


def answer_loss(answer: Tensor, spans: list[Span], report: Report) -> Tensor:
    """Any passage that states a root cause is right, and each of them should be likely."""
    chances = torch.cat([answer, torch.zeros(1)]).log_softmax(0)
    if not report.root_causes:
        return -chances[-1]
    answers = report.answers
    right = [row for row, span in enumerate(spans) if states_an_answer(span, answers)]
    if not right:
        return torch.zeros(())
    return -0.7 * chances[right].logsumexp(0) - 0.3 * chances[right].mean()


def _links_loss(
    heads: Heads, scores: StatementScores, examples: list[Example], report: Report
) -> Tensor:
    """It shapes the statements' vectors. The head itself is fitted again afterwards."""
    rows = [row for row, e in enumerate(examples) if e.event and e.role != "response"]
    if len(rows) < 2:
        return torch.zeros(())
    clauses = [examples[row].clause for row in rows]
    features = pair_features(report.text, clauses, scores.means[rows].detach().numpy())
    roles = scores.roles[rows].detach().softmax(1)
    pairs = heads.pairs(scores.vectors[rows], roles, torch.from_numpy(features))
    targets, weights = pair_targets(report, [examples[row].event for row in rows])
    return pair_loss(pairs, targets, weights) / len(rows) ** 2
