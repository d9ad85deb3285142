"""Fit the calibration, threshold and base rates, on scores of texts that a scorer never saw."""

from collections.abc import Sequence

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve
from torch import Tensor

from butfor_services.pair_finder.encoder.heads import (
    COUNT_BANDS,
    DISTANCE_BANDS,
    Heads,
    band,
    link_odds,
)
from butfor_services.pair_finder.encoder.scorer import Output, Scorer, pair_inputs
from training.examples import Example


def calibrate(heads: Heads, style: Output, unseen: Sequence[tuple[Scorer, Example]]) -> None:
    odds, labels = [], []
    for scorer, example in unseen:
        mentions = example.features.mentions
        _, logits = scorer(pair_inputs(mentions, heads.standardise(mentions.vectors)))
        odds.append(_each_pair(link_odds(logits, style)[0]))
        labels.append(_each_pair(example.causes + example.causes.T))
    x, y = torch.cat(odds)[:, None].numpy(), torch.cat(labels).numpy()
    model = LogisticRegression().fit(x, y)
    heads.calibration[style] = torch.tensor([model.coef_[0, 0], model.intercept_[0]])
    precision, recall, _ = precision_recall_curve(y, x[:, 0])
    # For calibrated probabilities the best cut is half the best F1, which is steadier than
    # the curve's own peak.
    heads.threshold[style] = float(np.max(precision * recall / (precision + recall + 1e-9)))


def count_base_rates(heads: Heads, style: Output, examples: Sequence[Example]) -> None:
    causal, total = torch.zeros(2, *heads.base_rates[style].shape)
    for example in examples:
        word = example.features.mentions.word
        count = band(len(word), COUNT_BANDS)
        distance = band(_each_pair((word[:, None] - word).abs()), DISTANCE_BANDS)
        causal[count].index_add_(0, distance, _each_pair(example.causes + example.causes.T))
        total[count].index_add_(0, distance, torch.ones(len(distance)))
    # Cells with few pairs lean on the rate at that distance over all documents.
    overall = (causal.sum(0) + 1) / (total.sum(0) + 2)
    heads.base_rates[style] = (causal + 50 * overall) / (total + 50)


def _each_pair(square: Tensor) -> Tensor:
    first, second = torch.triu_indices(len(square), len(square), offset=1)
    return square[first, second]
