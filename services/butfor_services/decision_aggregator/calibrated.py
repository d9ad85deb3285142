"""The `encoder` and `calibrated` methods: the encoder's score, alone or moved by the models."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from butfor_services.decision_aggregator.rules import Decision
from butfor_services.decision_aggregator.tally import pool
from butfor_shared.messages import Answer, Rule, Scores
from butfor_shared.messages.calibrations import logit
from butfor_shared.methods import QUESTIONS


class TwoWay(NamedTuple):
    """The models' pooled answers, in the direction with the larger P1."""

    p_factual: float
    p_counterfactual: float
    lead: float
    """How much larger P1 is in text order than in reverse."""

    @property
    def delta_p(self) -> float:
        return self.p_factual - self.p_counterfactual


def pool_two_way(answers: Sequence[Answer], samples: int, trial: int) -> TwoWay | None:
    """None if the models weren't asked, or a question has no readable answer."""
    tallies = [
        pool((answer for answer in answers if answer.question == question), samples, trial)
        for question in QUESTIONS["pair"]["calibrated"]
    ]
    shares = [tally.share for tally in tallies if tally]
    if len(shares) < len(tallies):
        return None
    p1, p2, reverse_p1, reverse_p2 = shares
    lead = p1 - reverse_p1
    return TwoWay(p1, p2, lead) if lead >= 0 else TwoWay(reverse_p1, reverse_p2, lead)


def combine(
    rule: Rule, scores: Scores, distance: int, a_first: bool, two_way: TwoWay | None
) -> Decision:
    odds, cut = rule.before_asking(scores, distance), rule.cut(scores)
    in_order = order_odds(scores, a_first)
    if two_way and abs(two_way.delta_p) >= rule.least_delta_p:
        odds += rule.move(two_way.p_factual, two_way.delta_p)
        in_order += rule.direction * two_way.lead
    cause: Literal["first", "second"] = "first" if in_order >= 0 else "second"
    return Decision(
        causal=odds > cut,
        cause=cause if odds > cut else None,
        probability=rule.probability(odds, scores),
        p_factual=two_way.p_factual if two_way else None,
        p_counterfactual=two_way.p_counterfactual if two_way else None,
        delta_p=two_way.delta_p if two_way else None,
    )


def order_odds(scores: Scores, a_first: bool) -> float:
    """The log odds that the event mentioned first is the cause."""
    forward = logit((scores.forward + 1e-9) / (scores.forward + scores.backward + 2e-9))
    return forward if a_first else -forward
