"""Fit one pair scorer."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from butfor_services.pair_finder.encoder.heads import Heads
from butfor_services.pair_finder.encoder.mentions import Mentions, join
from butfor_services.pair_finder.encoder.scorer import Output, Scorer, pair_inputs
from training.examples import UNKNOWN, Example
from training.optimise import optimise

EPOCHS = 7
SAME_SENTENCE_WEIGHT = {Output.NEWS: 2.0, Output.REPORT: 4.0}
SAME_EVENT_WEIGHT = 1.0
FIRST_PASS_WEIGHT = 0.3


class Graph(NamedTuple):
    mentions: Mentions
    causes: Tensor
    same: Tensor


def fit_scorer(scorer: Scorer, heads: Heads, examples: Sequence[Example]) -> None:
    reports = [_graph(example) for example in examples if example.style is Output.REPORT]

    def loss(example: Example) -> Tensor:
        graph = _graph(example)
        if example.style is Output.REPORT:
            graph = _vary(graph, reports)
        alone, final = scorer(
            pair_inputs(graph.mentions, heads.standardise(graph.mentions.vectors))
        )
        losses = _pair_losses(final, graph, example.style)
        losses = losses + FIRST_PASS_WEIGHT * _pair_losses(alone, graph, example.style)
        sentence = graph.mentions.sentence
        weights = torch.where(sentence[:, None] == sentence, SAME_SENTENCE_WEIGHT[example.style], 1)
        return (losses * weights.fill_diagonal_(0)).sum() / (20 * len(sentence))

    optimise(scorer, scorer.mention, examples, loss, EPOCHS)


def _graph(example: Example) -> Graph:
    return Graph(example.features.mentions, example.causes, example.same)


def _pair_losses(logits: Tensor, graph: Graph, style: Output) -> Tensor:
    """Cross-entropy over no link, a to b and b to a; and over being one event."""
    causes, same = logits[..., style], logits[..., Output.SAME]
    total = torch.stack([torch.zeros_like(causes), causes, causes.T]).logsumexp(0)
    link = total - graph.causes * causes - (graph.causes * causes).T
    identity = binary_cross_entropy_with_logits((same + same.T) / 2, graph.same, reduction="none")
    return link + SAME_EVENT_WEIGHT * identity * (graph.same != UNKNOWN)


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
