"""Two logistic regressions on a fitted reading."""

import re
from collections.abc import Sequence

import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor

from butfor_services.pair_finder.statements.events import merge_retellings, root_odds
from butfor_services.pair_finder.statements.reading import Reading
from training.statements.reports import Report, shared_length

DOUBTS = re.compile(
    r"unknown|unclear|undetermined|unexplained|inconclusive|mystery|under investigation"
    r"|still investigating|(?:\bnot?|n.t|never|unable|nobody|yet to)\b[^.;,]{0,25}"
    r"\b(?:know|determine|identif|establish|explain|explanation|found|find|clear|sure|cause\b)",
    re.IGNORECASE,
)
OF_A_CAUSE = re.compile(r"caus|reason|why|explan|what |source|origin", re.IGNORECASE)


def fit_unknown(readings: Sequence[tuple[Report, Reading]]) -> dict[str, Tensor]:
    """The examples are the doubting sentences of reports that are labelled as having no cause.

    Every sentence of a report with a cause is a counterexample, doubting or not.
    """
    vectors, outcomes = [], []
    for report, reading in readings:
        for sentence, vector in zip(reading.sentences, reading.sentence_means, strict=True):
            words = reading.text[slice(*sentence.span)]
            doubts = bool(DOUBTS.search(words)) and not report.root_causes
            if not doubts or OF_A_CAUSE.search(words):
                vectors.append(vector)
                outcomes.append(doubts)
    rule = LogisticRegression(C=0.05, class_weight={False: 1, True: 10})
    return _as_layer("unknown", rule.fit(vectors, outcomes))


def fit_certainty(readings: Sequence[tuple[Report, Reading]]) -> dict[str, Tensor]:
    """Whether the sentence of each report's likeliest event tells of its root cause."""
    features, outcomes = [], []
    for report, reading in readings:
        if events := merge_retellings(reading, chain=[]):
            event = max(events, key=lambda event: reading.chances[event.statements].sum())
            best = max(event.statements, key=lambda statement: reading.chances[statement])
            sentence = reading.sentences[reading.clauses[best].sentence]
            mentions = [mention for root in report.root_causes for mention in root.mentions]
            features.append([root_odds(reading, event.statements)])
            outcomes.append(any(shared_length(sentence.span, mention) for mention in mentions))
    return _as_layer("certainty", LogisticRegression().fit(features, outcomes))


def _as_layer(name: str, rule: LogisticRegression) -> dict[str, Tensor]:
    return {
        f"{name}.weight": torch.from_numpy(rule.coef_).float(),
        f"{name}.bias": torch.from_numpy(rule.intercept_).float(),
    }
