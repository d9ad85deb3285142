"""The decision rules for a pair of events, after Zhao et al. (2026)."""

from collections.abc import Sequence
from itertools import accumulate
from math import ceil
from typing import Literal, NamedTuple

from butfor_services.decision_aggregator.tally import Tally, pool
from butfor_shared.messages import Answer, Method
from butfor_shared.methods import QUESTIONS


class Decision(NamedTuple):
    causal: bool
    cause: Literal["first", "second"] | None = None
    probability: float | None = None
    p_factual: float | None = None
    p_counterfactual: float | None = None
    delta_p: float | None = None
    backups: tuple[tuple[int, int], ...] = ()
    p_held: float | None = None


def decide(
    method: Method, answers: Sequence[Answer], samples: int, trial: int = 0
) -> Decision | None:
    """None if a question has no readable answer."""
    if method in {"direct", "cot", "adversarial"}:
        return take_at_word(answers[0])
    tallies = []
    for question in QUESTIONS["pair"][method]:
        tally = pool((a for a in answers if a.question == question), samples, trial)
        if tally is None:
            return None
        tallies.append(tally)
    if method == "vote":
        return vote(*tallies)
    return two_way(*tallies) if method == "two-way" else potential_outcomes(*tallies)


def take_at_word(answer: Answer) -> Decision | None:
    if answer.p_yes is not None:
        return Decision(answer.p_yes > 0.5, probability=answer.p_yes)
    return Decision(answer.values[0] == 1) if answer.values[0] is not None else None


def vote(tally: Tally) -> Decision:
    """The majority; a tie is not causal."""
    majority = sum(tally.chances[tally.size // 2 + 1 :])
    return Decision(majority > 0.5, probability=tally.share)


def delta_p(factual: Tally, counterfactual: Tally) -> float:
    return factual.share - counterfactual.share


def chance_of_positive_delta_p(factual: Tally, counterfactual: Tally) -> float:
    """P(P1 > P2). Counts are compared, and not shares, so that a tie is exactly a tie."""
    below = [0.0, *accumulate(counterfactual.chances)]
    total = 0.0
    for count, chance in enumerate(factual.chances):
        fewest_to_match = ceil(count * counterfactual.size / factual.size)
        total += chance * below[fewest_to_match]
    return total


def potential_outcomes(factual: Tally, counterfactual: Tally) -> Decision:
    """Causal if P1 - P2 > 0; a tie is not causal. The event mentioned first is the cause."""
    chance = min(1.0, chance_of_positive_delta_p(factual, counterfactual))
    return Decision(
        causal=chance > 0.5,
        cause="first" if chance > 0.5 else None,
        probability=None if factual.is_sampled and counterfactual.is_sampled else chance,
        p_factual=factual.share,
        p_counterfactual=counterfactual.share,
        delta_p=delta_p(factual, counterfactual),
    )


def two_way(factual: Tally, without: Tally, reverse: Tally, reverse_without: Tally) -> Decision:
    """The larger P1 names the cause, text order breaking a tie; the paper's rule does the rest."""
    if reverse.share <= factual.share:
        return potential_outcomes(factual, without)
    decision = potential_outcomes(reverse, reverse_without)
    return decision._replace(cause="second") if decision.causal else decision
