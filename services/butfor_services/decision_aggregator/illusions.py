"""Decisions on the items of Carro et al.: a 0-100 score, a yes or no, or a headline's claim."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from butfor_services.decision_aggregator.claims import claim_in
from butfor_services.decision_aggregator.rules import take_at_word
from butfor_shared.messages import Answer, Method


def decide_scenario(
    method: Method, answers: Sequence[Answer], samples: int, trial: int
) -> dict[str, Any] | None:
    if method == "yes-no":
        decision = take_at_word(answers[0])
        return decision._asdict() if decision else None
    if method != "potential-outcomes":
        return None if (score := answers[0].values[0]) is None else {"score": score}
    drawn = slice(trial * samples, (trial + 1) * samples)
    with_cause, without = (
        [v for a in answers if a.question == arm for v in a.values[drawn] if isinstance(v, float)]
        for arm in ("factual", "counterfactual")
    )
    if not (with_cause and without):
        return None
    p1, p2 = fmean(with_cause), fmean(without)
    effect = {"p_factual": p1 / 100, "p_counterfactual": p2 / 100, "delta_p": (p1 - p2) / 100}
    return {"score": p1 - p2, **effect}


def decide_headline(headline: object) -> dict[str, Any] | None:
    return claim_in(headline) if isinstance(headline, str) else None
