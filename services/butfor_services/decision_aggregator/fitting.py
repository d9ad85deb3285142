"""Fits the `calibrated` rule to labelled verdicts, and tries it on groups that it never saw."""

from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from butfor_services.decision_aggregator.calibrated import Testimony, combine, hear, order_odds
from butfor_services.decision_aggregator.rules import Decision
from butfor_shared.accuracy import Array
from butfor_shared.messages import Calibration, Rule, Scores, Verdict
from butfor_shared.messages.calibrations import ANY_MODEL, FOLDS, fold_of, logit

FEWEST_PER_CLASS = 15


class Example(NamedTuple):
    scores: Scores
    distance: int
    a_first: bool
    testimony: Testimony | None
    label: bool
    first_is_cause: bool | None
    fold: int

    @classmethod
    def of(cls, verdict: Verdict, samples: int) -> "Example | None":
        if verdict.scores is None or verdict.label is None or verdict.status != "decided":
            return None
        a_first = (verdict.a_span or ()) <= (verdict.b_span or ())
        return cls(
            verdict.scores,
            verdict.distance or 0,
            a_first,
            hear(verdict.answers, samples, verdict.trial),
            verdict.label,
            (verdict.label_cause == verdict.a) == a_first if verdict.label_cause else None,
            fold_of(verdict.group or verdict.document or ""),
        )

    def decide(self, rule: Rule, *, hearing: bool = True) -> Decision:
        testimony = self.testimony if hearing else None
        return combine(rule, self.scores, self.distance, self.a_first, testimony)


def calibrate(examples: Sequence[Example], models: tuple[str, ...]) -> Calibration:
    held_out = tuple(fit([e for e in examples if e.fold != fold]) for fold in range(FOLDS))
    return Calibration(models=models, rule=fit(examples), held_out=held_out)


def without_useless_models(calibration: Calibration, examples: Sequence[Example]) -> Calibration:
    """If hearing the models makes held-out probabilities worse, they are not asked again."""

    def loss(hearing: bool) -> float:
        said = [e.decide(calibration.held_out[e.fold], hearing=hearing) for e in examples]
        odds = np.array([logit(decision.probability or 0) for decision in said])
        return float((np.logaddexp(0, odds) - odds * [e.label for e in examples]).sum())

    if loss(hearing=True) <= loss(hearing=False):
        return calibration
    rules = (calibration.rule, *calibration.held_out)
    rule, *held_out = (rule.model_copy(update={"reach": (0.0, 0.0)}) for rule in rules)
    return Calibration(rule=rule, held_out=tuple(held_out))


def fit(examples: Sequence[Example]) -> Rule:
    """A part with too few examples keeps its defaults."""
    rule = ANY_MODEL
    # The encoder was calibrated on EventStoryLine already, and on more of it.
    own = [e for e in examples if not e.scores.held_out and not e.scores.balanced]
    if _is_enough([e.label for e in own]):
        rule = _fit_encoder(own)
    heard = [(e, e.testimony) for e in examples if e.testimony]
    if _is_enough([e.label for e, _ in heard]):
        rule = _fit_models(rule, heard)
    directed = [(e, testimony) for e, testimony in heard if e.first_is_cause is not None]
    if len(directed) >= FEWEST_PER_CLASS:
        (weight,) = _logistic(
            np.array([[testimony.lead] for _, testimony in directed]),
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
    probabilities = expit(odds + features @ weights)
    order = np.argsort(-probabilities)
    f1 = 2 * labels[order].cumsum() / (np.arange(1, len(labels) + 1) + labels.sum())
    # For calibrated probabilities the best threshold is half the best F1, and that is steadier.
    threshold = float(np.clip(f1.max() / 2, 0.01, 0.5))
    fitted = {"intercept": weights[0], "slope": 1 + weights[1], "distance": weights[2]}
    return ANY_MODEL.model_copy(update={**fitted, "threshold": threshold})


def _fit_models(rule: Rule, heard: Sequence[tuple[Example, Testimony]]) -> Rule:
    """The answers are centred, so that they move a verdict only by differing between pairs."""
    said = np.array([[testimony.p_factual, testimony.delta_p] for _, testimony in heard])
    odds = np.array([logit(e.decide(rule, hearing=False).probability or 0) for e, _ in heard])
    centred = said - said.mean(0)
    features = np.column_stack([np.ones_like(odds), centred])
    weights = _logistic(features, odds, np.array([e.label for e, _ in heard]))[1:]
    low, high = np.quantile(centred @ weights, [0.025, 0.975]).tolist()
    fitted = {"p_factual": weights[0], "delta_p": weights[1], "reach": (min(low, 0), max(high, 0))}
    asked = -float(said.mean(0) @ weights)
    return rule.model_copy(update={**fitted, "asked": asked, "least_delta_p": 0.0})


def _logistic(features: Array, offset: Array, labels: Array) -> list[float]:
    """Logistic regression on top of known log odds, with a standard normal prior on the weights."""

    def loss_and_slope(weights: Array) -> tuple[float, Array]:
        odds = offset + features @ weights
        loss = (np.logaddexp(0, odds) - labels * odds).sum() + weights @ weights / 2
        return loss, features.T @ (expit(odds) - labels) + weights

    return list(minimize(loss_and_slope, np.zeros(features.shape[1]), jac=True).x.tolist())


def _is_enough(labels: Sequence[bool]) -> bool:
    return min(sum(labels), len(labels) - sum(labels)) >= FEWEST_PER_CLASS
