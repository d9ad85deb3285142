"""Fits the `calibrated` rule to labelled verdicts, and tries it on groups that it never saw."""

from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from butfor_services.decision_aggregator.calibrated import TwoWay, combine, order_odds, pool_two_way
from butfor_services.decision_aggregator.rules import Decision
from butfor_shared.accuracy import Array, best_threshold
from butfor_shared.messages import Calibration, Rule, Scores, Verdict
from butfor_shared.messages.calibrations import ANY_MODEL, FOLDS, fold_of, logit

FEWEST_PER_CLASS = 15
LOWEST_THRESHOLD = 0.01


class Example(NamedTuple):
    """A labelled pair, with what the encoder and the models made of it."""

    scores: Scores
    distance: int
    a_first: bool
    two_way: TwoWay | None
    label: bool
    first_is_cause: bool | None
    fold: int

    @classmethod
    def of(cls, verdict: Verdict, samples: int) -> "Example | None":
        if verdict.scores is None or verdict.label is None or verdict.status != "decided":
            return None
        a_first = (verdict.a_span or ()) <= (verdict.b_span or ())
        first = verdict.a if a_first else verdict.b
        return cls(
            scores=verdict.scores,
            distance=verdict.distance or 0,
            a_first=a_first,
            two_way=pool_two_way(verdict.answers, samples, verdict.trial),
            label=verdict.label,
            first_is_cause=verdict.label_cause == first if verdict.label_cause else None,
            fold=fold_of(verdict.group or verdict.document or ""),
        )

    def decide(self, rule: Rule, *, use_models: bool = True) -> Decision:
        two_way = self.two_way if use_models else None
        return combine(rule, self.scores, self.distance, self.a_first, two_way)

    def log_odds(self, rule: Rule, *, use_models: bool) -> float:
        return logit(self.decide(rule, use_models=use_models).probability or 0)


def calibrate(examples: Sequence[Example], models: tuple[str, ...]) -> Calibration:
    held_out = tuple(fit([e for e in examples if e.fold != fold]) for fold in range(FOLDS))
    return Calibration(models=models, rule=fit(examples), held_out=held_out)


def without_useless_models(calibration: Calibration, examples: Sequence[Example]) -> Calibration:
    """If the models' answers make held-out probabilities worse, they are not asked again."""

    def loss(use_models: bool) -> float:
        odds = [e.log_odds(calibration.held_out[e.fold], use_models=use_models) for e in examples]
        return _log_loss(np.array(odds), np.array([e.label for e in examples]))

    if loss(use_models=True) <= loss(use_models=False):
        return calibration

    def unmoved(rule: Rule) -> Rule:
        return rule.model_copy(update={"reach": (0.0, 0.0)})

    held_out = tuple(map(unmoved, calibration.held_out))
    return Calibration(rule=unmoved(calibration.rule), held_out=held_out)


def fit(examples: Sequence[Example]) -> Rule:
    """A part with too few examples keeps its defaults."""
    rule = ANY_MODEL
    # The encoder was calibrated on EventStoryLine already, and on more of it.
    own = [e for e in examples if not e.scores.held_out and not e.scores.balanced]
    if _is_enough([e.label for e in own]):
        rule = _fit_encoder(own)
    answered = [(e, e.two_way) for e in examples if e.two_way]
    if _is_enough([e.label for e, _ in answered]):
        rule = _fit_models(rule, answered)
    directed = [(e, two_way) for e, two_way in answered if e.first_is_cause is not None]
    if len(directed) >= FEWEST_PER_CLASS:
        (weight,) = _logistic(
            np.array([[two_way.lead] for _, two_way in directed]),
            np.array([order_odds(e.scores, e.a_first) for e, _ in directed]),
            np.array([e.first_is_cause for e, _ in directed]),
        )
        rule = rule.model_copy(update={"direction": weight})
    return rule


def _fit_encoder(examples: Sequence[Example]) -> Rule:
    odds = np.array([logit(e.scores.forward + e.scores.backward) for e in examples])
    features = np.column_stack([np.ones_like(odds), odds, [log1p(e.distance) for e in examples]])
    labels = np.array([e.label for e in examples])
    weights = _logistic(features, odds, labels)
    threshold = max(LOWEST_THRESHOLD, best_threshold(odds + features @ weights, labels))
    fitted = {"intercept": weights[0], "slope": 1 + weights[1], "distance": weights[2]}
    return ANY_MODEL.model_copy(update={**fitted, "threshold": threshold})


def _fit_models(rule: Rule, answered: Sequence[tuple[Example, TwoWay]]) -> Rule:
    """The answers are centred, so that they move a verdict only by differing between pairs."""
    shares = np.array([[two_way.p_factual, two_way.delta_p] for _, two_way in answered])
    odds = np.array([e.log_odds(rule, use_models=False) for e, _ in answered])
    centred = shares - shares.mean(0)
    features = np.column_stack([np.ones_like(odds), centred])
    weights = _logistic(features, odds, np.array([e.label for e, _ in answered]))[1:]
    low, high = np.quantile(centred @ weights, [0.025, 0.975]).tolist()
    fitted = {"p_factual": weights[0], "delta_p": weights[1], "reach": (min(low, 0), max(high, 0))}
    asked = -float(shares.mean(0) @ weights)
    return rule.model_copy(update={**fitted, "asked": asked, "least_delta_p": 0.0})


def _logistic(features: Array, offset: Array, labels: Array) -> list[float]:
    """Logistic regression on top of known log odds, with a standard normal prior on the weights."""

    def loss_and_slope(weights: Array) -> tuple[float, Array]:
        odds = offset + features @ weights
        loss = _log_loss(odds, labels) + weights @ weights / 2
        return loss, features.T @ (expit(odds) - labels) + weights

    return list(minimize(loss_and_slope, np.zeros(features.shape[1]), jac=True).x.tolist())


def _log_loss(odds: Array, labels: Array) -> float:
    return float((np.logaddexp(0, odds) - labels * odds).sum())


def _is_enough(labels: Sequence[bool]) -> bool:
    return min(sum(labels), len(labels) - sum(labels)) >= FEWEST_PER_CLASS
