"""Fit one pair scorer: first on the model-labelled texts, then on the corpus beside them."""

import random
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from butfor_services.pair_finder.encoder.heads import Heads
from butfor_services.pair_finder.encoder.mentions import Mentions, join
from butfor_services.pair_finder.encoder.scorer import Output, Scorer, pair_inputs, same_event
from training.causal_news import Sentence
from training.examples import UNKNOWN, Example
from training.optimise import epochs, optimise

FIRST_EPOCHS, CORPUS_EPOCHS, CORPUS_RATE = 7, 4, 2e-3
SAME_SENTENCE_WEIGHT = {Output.NEWS: 2.0, Output.WRITTEN_NEWS: 2.0, Output.REPORT: 4.0}
FIRST_PASS_WEIGHT = 0.3
SENTENCE_CHANCE, SENTENCE_WEIGHT = 0.5, 0.03


class Graph(NamedTuple):
    mentions: Mentions
    causes: Tensor
    same: Tensor


def start_scorer(heads: Heads, written: Sequence[Example], sentences: Sequence[Sentence]) -> Scorer:
    scorer = Scorer()
    _fit(scorer, heads, epochs(FIRST_EPOCHS, written), sentences, 3e-3)
    for values in scorer.output[-1].parameters():
        values[Output.NEWS] = values[Output.WRITTEN_NEWS]
    return scorer


def finish_scorer(
    started: Scorer,
    heads: Heads,
    corpus: Sequence[Example],
    written: Sequence[Example],
    sentences: Sequence[Sentence],
) -> Scorer:
    scorer, order = deepcopy(started), []
    for _ in range(CORPUS_EPOCHS):
        order += epochs(1, [*corpus, *random.sample(written, len(corpus))])
    _fit(scorer, heads, order, sentences, CORPUS_RATE)
    return scorer


def _fit(
    scorer: Scorer,
    heads: Heads,
    order: Sequence[Example],
    sentences: Sequence[Sentence],
    rate: float,
) -> None:
    reports = [_graph(example) for example in order if example.style is Output.REPORT]

    def score(mentions: Mentions) -> tuple[Tensor, Tensor]:
        return scorer(pair_inputs(mentions, heads.standardise(mentions.vectors)))

    def loss(example: Example) -> Tensor:
        graph = _graph(example)
        if example.style is Output.REPORT:
            graph = _vary(graph, reports)
        alone, final = score(graph.mentions)
        losses = _pair_losses(final, graph, example.style)
        losses = losses + FIRST_PASS_WEIGHT * _pair_losses(alone, graph, example.style)
        sentence = graph.mentions.sentence
        weights = torch.where(sentence[:, None] == sentence, SAME_SENTENCE_WEIGHT[example.style], 1)
        total = (losses * weights.fill_diagonal_(0)).sum() / (20 * len(sentence))
        if random.random() < SENTENCE_CHANCE:
            mentions, links = random.choice(sentences)
            total = total + SENTENCE_WEIGHT * _stretch_loss(score(mentions)[1], links)
        return total

    optimise(scorer, scorer.mention, order, loss, rate)


def _graph(example: Example) -> Graph:
    return Graph(example.features.mentions, example.causes, example.same)


def _pair_losses(logits: Tensor, graph: Graph, style: Output) -> Tensor:
    """Cross-entropy over no link, a to b and b to a; and over being one event."""
    causes = logits[..., style]
    total = torch.stack([torch.zeros_like(causes), causes, causes.T]).logsumexp(0)
    link = total - graph.causes * causes - (graph.causes * causes).T
    identity = binary_cross_entropy_with_logits(same_event(logits), graph.same, reduction="none")
    return link + identity * (graph.same != UNKNOWN)


def _stretch_loss(logits: Tensor, links: Sequence[Tensor]) -> Tensor:
    """Some event in a cause leads to some event in its effect, and none the other way round."""
    causes = logits[..., Output.WRITTEN_NEWS]
    _, forward, backward = torch.stack([torch.zeros_like(causes), causes, causes.T]).log_softmax(0)
    return sum(
        backward[link].exp().mean() - forward[link].logsumexp(0).clamp(max=-1e-3) for link in links
    )


def _vary(graph: Graph, others: Sequence[Graph]) -> Graph:
    """The written reports are short, whole and to the point, and users' reports are not."""
    draw = random.random()
    if draw < 0.15:
        return _keep_some(graph)
    if draw < 0.35:
        return _cut_window(graph)
    if draw < 0.5 and (other := random.choice(others)).mentions is not graph.mentions:
        return _append(graph, other)
    return graph


def _keep_some(graph: Graph) -> Graph:
    count = len(graph.mentions)
    rows = torch.tensor(sorted(random.sample(range(count), random.randint(2, count))))
    mentions = replace(graph.mentions[rows], rank=torch.arange(len(rows)))
    return Graph(mentions, graph.causes[rows][:, rows], graph.same[rows][:, rows])


def _cut_window(graph: Graph) -> Graph:
    mentions = graph.mentions
    later = mentions.sentence > random.choice(mentions.sentence.tolist())
    return graph._replace(mentions=replace(mentions, window=2 * mentions.window + later))


def _append(first: Graph, second: Graph) -> Graph:
    places = ("window", "rank", "word", "sentence")
    moved = {
        name: getattr(second.mentions, name) + getattr(first.mentions, name).max() + 1
        for name in places
    }
    return Graph(
        join([first.mentions, replace(second.mentions, **moved)]),
        torch.block_diag(first.causes, second.causes),  # type: ignore[no-untyped-call]
        torch.block_diag(first.same, second.same),  # type: ignore[no-untyped-call]
    )
