"""Fits the probability that a root cause is right, with the model as it will really run."""

from collections.abc import Sequence
from pathlib import Path

import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor

from butfor_services.pair_finder.statements.events import merge_retellings, root_features
from butfor_services.pair_finder.statements.model import load_reader
from training.statements.reports import Report, states_an_answer

CANDIDATES = 3


def fit_certainty(weights: Path, reports: Sequence[Report]) -> dict[str, Tensor]:
    reader = load_reader.__wrapped__(weights)
    features, outcomes = [], []
    for report in reports:
        if reading := reader.read(report.text, report.blocks):
            events = merge_retellings(reading, chain=[])
            events.sort(key=lambda event: -reading.chances[event.statements].sum())
            for event in events[:CANDIDATES]:
                best = max(event.statements, key=lambda statement: reading.chances[statement])
                features.append(root_features(reading, event.statements))
                outcomes.append(states_an_answer(reading.clauses[best].span, report.answers))
    rule = LogisticRegression().fit(features, outcomes)
    return {
        "certainty.weight": torch.from_numpy(rule.coef_),
        "certainty.bias": torch.from_numpy(rule.intercept_),
    }
