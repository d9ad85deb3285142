"""The `encoder` and `calibrated` methods: the encoder's score, alone or moved by the models."""

from collections.abc import Sequence
from typing import NamedTuple

from butfor_services.decision_aggregator.rules import Decision
from butfor_services.decision_aggregator.tally import pool
from butfor_shared.messages import Answer, Rule, Scores
from butfor_shared.messages.calibrations import logit
from butfor_shared.methods import QUESTIONS


class Testimony(NamedTuple):
    """The models' two-way answers, in the direction with the larger P1."""

    p_factual: float
    p_counterfactual: float
    lead: float
    """How much larger P1 is in text order than in reverse."""

    @property
    def delta_p(self) -> float:
        return self.p_factual - self.p_counterfactual


def hear(answers: Sequence[Answer], samples: int, trial: int) -> Testimony | None:
    """None if the models weren't asked, or a question has no readable answer."""
    tallies = [
        pool((answer for answer in answers if answer.question == question), samples, trial)
        for question in QUESTIONS["pair"]["calibrated"]
    ]
    shares = [tally.share for tally in tallies if tally]
    if len(shares) < len(tallies):
        return None
    p1, p2 = max((shares[:2], shares[2:]), key=lambda pair: pair[0])
    return Testimony(p1, p2, shares[0] - shares[2])


def combine(
    rule: Rule, scores: Scores, distance: int, a_first: bool, testimony: Testimony | None
) -> Decision:
    odds, cut = rule.before_asking(scores, distance), rule.cut(scores)
    in_order = order_odds(scores, a_first)
    if testimony and abs(testimony.delta_p) >= rule.least_delta_p:
        odds += rule.move(testimony.p_factual, testimony.delta_p)
        in_order += rule.direction * testimony.lead
    return Decision(
        causal=odds > cut,
        cause=None if odds <= cut else "first" if in_order >= 0 else "second",
        probability=rule.probability(odds, scores),
        p_factual=testimony.p_factual if testimony else None,
        p_counterfactual=testimony.p_counterfactual if testimony else None,
        delta_p=testimony.delta_p if testimony else None,
    )


def order_odds(scores: Scores, a_first: bool) -> float:
    """The log odds that the event mentioned first is the cause."""
    forward = logit((scores.forward + 1e-9) / (scores.forward + scores.backward + 2e-9))
    return forward if a_first else -forward
