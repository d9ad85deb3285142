"""Fit a head's calibration and thresholds, on each scorer's scores of texts that it never saw."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from butfor_services.pair_finder.encoder.heads import Head, pivot_features
from butfor_services.pair_finder.encoder.mentions import Array
from butfor_shared.accuracy import best_threshold
from training.encoder.examples import Example


class _Pairs(NamedTuple):
    odds: Array
    labels: Array
    sentence_gaps: Array
    distances: Array


def calibrate(head: Head, unseen: Sequence[tuple[Array, Example]], *, by_distance: bool) -> Head:
    """`unseen` has a scorer's logits for each example."""
    rows = [_pairs(head, logits, example) for logits, example in unseen]
    raw, labels, gaps, _ = (np.concatenate(column) for column in zip(*rows, strict=True))
    columns = np.stack([raw, np.log1p(gaps) if by_distance else np.zeros_like(raw)], axis=1)
    model = LogisticRegression().fit(columns, labels)
    odds = model.decision_function(columns)
    odds_by_text = np.split(odds, np.cumsum([len(row.labels) for row in rows])[:-1])
    features = [
        pivot_features(example.length, len(example.causes), row.distances, expit(own).mean())
        for (_, example), row, own in zip(unseen, rows, odds_by_text, strict=True)
    ]
    slope, distance = model.coef_[0].round(4).tolist()
    return Head(
        scorers=head.scorers,
        blend=head.blend,
        slope=slope,
        distance=distance,
        intercept=model.intercept_[0].round(4),
        threshold=round(best_threshold(odds, labels), 4),
        pivot=equal_error_pivot(odds, labels, np.concatenate(features)).round(4).tolist(),
    )


def equal_error_pivot(odds: Array, labels: Array, features: Array) -> Array:
    """Weights for the cut at which, in each band, both classes are missed equally often.

    With each cell's classes weighted equally, the slope of the hinge loss is that bias.
    """
    _, cell = np.unique(features[:, :-1], axis=0, return_inverse=True)
    causal, other = np.bincount(cell, labels), np.bincount(cell, ~labels)
    weights = np.where(labels, 1, (causal / other.clip(min=1))[cell]) / labels.sum()
    signs = np.where(labels, 1.0, -1.0)
    pivot = torch.zeros(features.shape[1], dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.Adam([pivot], lr=0.03)
    for _ in range(1000):
        cuts = torch.from_numpy(features) @ pivot
        shortfall = (cuts - torch.from_numpy(odds)) * torch.from_numpy(signs)
        optimiser.zero_grad()
        torch.autograd.backward(torch.from_numpy(weights) @ shortfall.relu())
        optimiser.step()
    return pivot.detach().numpy()


def _pairs(head: Head, logits: Array, example: Example) -> _Pairs:
    mentions = example.mentions
    upper = np.triu_indices(len(mentions), k=1)
    linked, _ = head.link_odds(logits)
    labels = example.causes + example.causes.T > 0
    columns = (linked, labels, mentions.sentence_gaps(), mentions.distances())
    return _Pairs(*(column[upper] for column in columns))
