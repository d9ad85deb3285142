"""Fit the calibration and the thresholds, on each scorer's scores of texts that it never saw."""

from collections.abc import Sequence

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve
from torch import Tensor

from butfor_services.pair_finder.encoder.heads import Heads, link_odds, pivot_features
from butfor_services.pair_finder.encoder.scorer import Output, Scorer, pair_inputs
from training.examples import Example


def calibrate(heads: Heads, style: Output, unseen: Sequence[tuple[Scorer, Example]]) -> None:
    rows = [_pairs(heads, scorer, example) for scorer, example in unseen]
    odds, labels, _ = (torch.cat(column) for column in zip(*rows, strict=True))
    model = LogisticRegression().fit(odds[:, None].numpy(), labels.numpy())
    slope, intercept = float(model.coef_[0, 0]), float(model.intercept_[0])
    heads.calibration[style] = torch.tensor([slope, intercept])
    heads.threshold[style] = best_threshold(odds, labels)
    features = [
        pivot_features(
            example.length,
            len(example.causes),
            distances,
            float((slope * own + intercept).sigmoid().mean()),
        )
        for (_, example), (own, _, distances) in zip(unseen, rows, strict=True)
    ]
    heads.pivot[style] = equal_error_pivot(slope * odds + intercept, labels, torch.cat(features))


def best_threshold(odds: Tensor, labels: Tensor) -> float:
    """For calibrated probabilities it is half the best F1, which is steadier than the argmax."""
    precision, recall, _ = precision_recall_curve(labels.numpy(), odds.numpy())
    return float(np.max(precision * recall / (precision + recall + 1e-9)))


def equal_error_pivot(odds: Tensor, labels: Tensor, features: Tensor) -> Tensor:
    """Weights for the cut at which, in each band, both classes are missed equally often.

    With each cell's classes weighted equally, the slope of the hinge loss is that bias.
    """
    _, cell = torch.unique(features[:, :-1], dim=0, return_inverse=True)
    causal, other = cell.bincount(labels.float()), cell.bincount((~labels).float())
    weights = torch.where(labels, 1, (causal / other.clamp(min=1))[cell]) / labels.sum()
    pivot = torch.zeros(features.shape[1], requires_grad=True)
    optimiser = torch.optim.Adam([pivot], lr=0.03)
    for _ in range(1000):
        shortfall = (features @ pivot - odds) * torch.where(labels, 1, -1)
        optimiser.zero_grad()
        torch.autograd.backward(weights @ shortfall.relu())
        optimiser.step()
    return pivot.detach()


def _pairs(heads: Heads, scorer: Scorer, example: Example) -> tuple[Tensor, Tensor, Tensor]:
    """Each pair's log odds of a link, its label and its distance in words."""
    mentions = example.features.mentions
    _, logits = scorer(pair_inputs(mentions, heads.standardise(mentions.vectors)))
    a, b = torch.triu_indices(len(mentions), len(mentions), offset=1)
    return (
        link_odds(logits, example.style)[0][a, b],
        (example.causes + example.causes.T)[a, b] > 0,
        mentions.word[b] - mentions.word[a],
    )
