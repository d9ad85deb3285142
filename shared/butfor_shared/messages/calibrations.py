"""The fitted rule of the `calibrated` method. The pair-finder and the aggregator both apply it."""

from math import exp, log, log1p
from operator import not_
from zlib import crc32

from pydantic import ConfigDict, Field

from butfor_shared.messages.base import Frozen, is_unset

FOLDS = 5


class Scores(Frozen):
    """What the encoder makes of a pair."""

    forward: float = Field(ge=0, le=1, description="The probability that a caused b.")
    backward: float = Field(ge=0, le=1)
    threshold: float = Field(description="The probability above which such a pair is causal.")
    balanced: bool = Field(
        default=False, description="Whether a base rate was given, and has set the threshold."
    )
    held_out: bool = Field(
        default=False,
        exclude_if=is_unset,
        description="Whether EventStoryLine's weights for an unseen topic gave it.",
    )
    ask: bool = Field(default=False, description="Whether the models could change the verdict.")


class Rule(Frozen):
    """Works in log odds: the encoder's are corrected, and then the models' answers move them.

    The defaults weigh only P1 - P2, and little, so that a model that always says yes, or always
    no, leaves the encoder's verdict as it was.
    """

    model_config = ConfigDict(allow_inf_nan=False)

    intercept: float = 0.0
    slope: float = 1.0
    distance: float = 0.0
    threshold: float | None = Field(default=None, gt=0, lt=1, description="Null: the encoder's.")
    asked: float = 0.0
    p_factual: float = 0.0
    delta_p: float = 0.5
    direction: float = 0.75
    reach: tuple[float, float] = Field(default=(-0.5, 0.5), description="The most they move it.")
    least_delta_p: float = Field(
        default=0,
        exclude_if=not_,  # Sweeps that don't use it keep their ids.
        description="Answers with a smaller size of P1 - P2 are not heeded.",
    )

    def before_asking(self, scores: Scores, distance: int) -> float:
        """The log odds that the pair is causal, by the encoder alone."""
        odds = logit(scores.forward + scores.backward)
        return self.intercept + self.slope * odds + self.distance * log1p(distance)

    def cut(self, scores: Scores) -> float:
        """The log odds above which the pair is causal."""
        if scores.balanced or self.threshold is None:
            return logit(scores.threshold)
        return logit(self.threshold)

    def probability(self, odds: float, scores: Scores) -> float:
        """Under a given base rate, Bayes' rule moves the odds so that the cut is at even odds."""
        return sigmoid(odds - self.cut(scores) if scores.balanced else odds)

    def move(self, p_factual: float, delta_p: float) -> float:
        """What the models' answers add to the log odds."""
        step = self.asked + self.p_factual * p_factual + self.delta_p * delta_p
        return min(max(step, self.reach[0]), self.reach[1])


ANY_MODEL = Rule(least_delta_p=0.95)
"""For models that nothing was fitted for. A weak one is seldom this sure, and so changes little."""


class Calibration(Frozen):
    """What `butfor calibrate` saves."""

    format: int = Field(default=1, le=1)
    models: tuple[str, ...] = ()
    rule: Rule = Rule()
    held_out: tuple[Rule, ...] = Field(default=(), description="Each fitted without one fold.")

    def rule_for(self, group: str | None) -> Rule:
        """A document with a group gets a rule that was never fitted on that group."""
        if group and self.held_out:
            return self.held_out[fold_of(group) % len(self.held_out)]
        return self.rule


def threshold_for(base_rate: float, fitted_rate: float) -> float:
    """By Bayes' rule, the score that means even odds where `base_rate` of the pairs are causal."""
    return sigmoid(logit(fitted_rate) - logit(base_rate))


def fold_of(group: str) -> int:
    return crc32(group.encode()) % FOLDS


def logit(probability: float) -> float:
    probability = min(max(probability, 1e-6), 1 - 1e-6)
    return log(probability / (1 - probability))


def sigmoid(log_odds: float) -> float:
    return 1 / (1 + exp(min(-log_odds, 700)))
