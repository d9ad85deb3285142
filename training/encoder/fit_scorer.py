"""Fit one scorer in three stages: on written texts, on the corpus, and on direct links."""

import random
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from scipy.linalg import block_diag
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from butfor_services.pair_finder.encoder.mentions import Array, join
from training.encoder.causal_news import Sentence
from training.encoder.examples import UNKNOWN, Example, Report
from training.encoder.optimise import optimise
from training.encoder.scorer import Output, Scorer, run, same_event


class Stage(NamedTuple):
    epochs: int
    rate: float
    sentence_chance: float = 0.5
    """That a sentence of the Causal News Corpus is learnt beside a text."""
    sentence_weight: float = 0.03


WRITTEN = Stage(epochs=7, rate=3e-3)
CORPUS = Stage(epochs=4, rate=2e-3)
DIRECT = Stage(epochs=3, rate=1.5e-3, sentence_chance=1, sentence_weight=0.1)
SAME_SENTENCE_WEIGHT = {Output.NEWS: 2.0, Output.WRITTEN_NEWS: 2.0, Output.REPORT: 4.0}
FIRST_PASS_WEIGHT = 0.3
CUT_CHANCE, APPEND_CHANCE = 0.2, 0.15


@dataclass(frozen=True)
class Fitter:
    news: Sequence[Example]
    reports: Sequence[Report]
    sentences: Sequence[Sentence]
    standard: dict[str, Array]

    def on_written(self) -> Scorer:
        scorer = self._fit(Scorer(), [self._written() for _ in range(WRITTEN.epochs)], WRITTEN)
        for values in scorer.output[-1].parameters():
            values[Output.NEWS] = values[Output.WRITTEN_NEWS]
        return scorer

    def on_corpus(self, scorer: Scorer, corpus: Sequence[Example]) -> Scorer:
        epochs = [
            [*corpus, *random.sample(self._written(), len(corpus))] for _ in range(CORPUS.epochs)
        ]
        return self._fit(deepcopy(scorer), epochs, CORPUS)

    def on_direct_links(
        self, scorer: Scorer, corpus: Sequence[Example], passages: Sequence[Report]
    ) -> Scorer:
        """The reports' output, which knew chains so far, learns their single steps."""
        epochs = [
            [
                *(report.draw_direct() for report in [*self.reports, *passages]),
                *random.sample(self.news, len(self.reports) // 2),
                *random.sample(corpus, len(corpus) // 2),
            ]
            for _ in range(DIRECT.epochs)
        ]
        return self._fit(deepcopy(scorer), epochs, DIRECT)

    def _written(self) -> list[Example]:
        return [*self.news, *(report.draw_chains() for report in self.reports)]

    def _fit(self, scorer: Scorer, epochs: list[list[Example]], stage: Stage) -> Scorer:
        order = [example for epoch in epochs for example in random.sample(epoch, len(epoch))]
        reports = [example for example in order if example.output is Output.REPORT]

        def loss(example: Example) -> Tensor:
            if example.output is Output.REPORT:
                example = _vary(example, reports)
            total = _text_loss(*run(scorer, example.mentions, self.standard), example)
            if random.random() < stage.sentence_chance:
                mentions, links = random.choice(self.sentences)
                _, logits = run(scorer, mentions, self.standard)
                total = total + stage.sentence_weight * _stretch_loss(logits, links)
            return total

        optimise(scorer, scorer.mention, order, loss, stage.rate)
        return scorer


def _text_loss(alone: Tensor, final: Tensor, example: Example) -> Tensor:
    losses = _pair_losses(final, example) + FIRST_PASS_WEIGHT * _pair_losses(alone, example)
    sentence = torch.from_numpy(example.mentions.sentence)
    weights = torch.where(sentence[:, None] == sentence, SAME_SENTENCE_WEIGHT[example.output], 1)
    return (losses * weights.fill_diagonal_(0)).sum() / (20 * len(sentence))


def _pair_losses(logits: Tensor, example: Example) -> Tensor:
    """Cross-entropy over no link, a to b and b to a; and over being one event."""
    labels, same = torch.from_numpy(example.causes), torch.from_numpy(example.same)
    causes = logits[..., example.output]
    total = torch.stack([torch.zeros_like(causes), causes, causes.T]).logsumexp(0)
    link = total - labels * causes - (labels * causes).T
    identity = binary_cross_entropy_with_logits(same_event(logits), same, reduction="none")
    return link + identity * (same != UNKNOWN)


def _stretch_loss(logits: Tensor, links: Sequence[Array]) -> Tensor:
    """Some event in a cause leads to some event in its effect, and none the other way round."""
    causes = logits[..., Output.WRITTEN_NEWS]
    _, forward, backward = torch.stack([torch.zeros_like(causes), causes, causes.T]).log_softmax(0)
    losses = [
        backward[link].exp().mean() - forward[link].logsumexp(0).clamp(max=-1e-3)
        for link in map(torch.from_numpy, links)
    ]
    return torch.stack(losses).sum()


def _vary(example: Example, others: Sequence[Example]) -> Example:
    """The written reports are short and to the point, and users' reports are not."""
    draw = random.random()
    if draw < CUT_CHANCE:
        return _cut_window(example)
    other = random.choice(others)
    if draw < CUT_CHANCE + APPEND_CHANCE and other.group != example.group:
        return _append(example, other)
    return example


def _cut_window(example: Example) -> Example:
    mentions = example.mentions
    later = mentions.sentence > random.choice(mentions.sentence.tolist())
    return example._replace(mentions=replace(mentions, window=2 * mentions.window + later))


def _append(first: Example, second: Example) -> Example:
    moved = {
        name: getattr(second.mentions, name) + getattr(first.mentions, name).max() + 1
        for name in ("window", "rank", "word", "sentence")
    }
    return first._replace(
        mentions=join([first.mentions, replace(second.mentions, **moved)]),
        causes=block_diag(first.causes, second.causes),
        same=block_diag(first.same, second.same),
    )
