"""How far a model is heeded that can't answer the counterfactual question.

Such a model names a cause well, but names one whether or not the report has any. The figures here
were set on development reports, with granite-3.3-2b. Log odds are at the sampling temperature.
"""

from dataclasses import replace

from butfor_services.decision_aggregator.reports.inquiry import Candidate, Inquiry
from butfor_shared.messages.calibrations import logit
from butfor_shared.messages.proposals import KEYLESS, is_same

UNEXPLAINED = 0.2
"""At this share of yes, a report leaves its cause unexplained about as often as not."""
UNEXPLAINED_WEIGHT = 0.7
KEYLESS_NONE = 0.3
"""The chance that a report has a cause, if the keyless reading finds none."""
DENIED = 0.05
"""A cause with a smaller P1 is not taken from a model."""
KEYLESS_WEIGHT, HEAD_START, KEYLESS_SURE = 4.0, 2.0, 0.6


def weigh_with_keyless(inquiry: Inquiry) -> list[Candidate]:
    """The root cause, if any. Every change needs a yes, so a model that says no makes none."""
    keyless = [c for c in inquiry.root_causes if KEYLESS in c.witnesses]
    if not _is_established(inquiry):
        return []
    affirmed = [c for c in inquiry.root_causes if (inquiry.p_factual(c) or 0) > DENIED]
    if not affirmed:
        return keyless
    best = max(affirmed, key=lambda candidate: _support(inquiry, candidate))
    models = [witness for witness in best.witnesses if witness != KEYLESS]
    if models and _keyless_probability(inquiry, best) < KEYLESS_SURE:
        return [replace(best, witnesses=models)]  # So the model's wording is shown.
    return [best]


def _is_established(inquiry: Inquiry) -> bool:
    unexplained = inquiry.p_unexplained()
    if unexplained is None:
        return inquiry.keyless is not None
    against = UNEXPLAINED_WEIGHT * (logit(unexplained) - logit(UNEXPLAINED))
    if inquiry.keyless is None:
        return logit(KEYLESS_NONE) > against
    return max(0, logit(inquiry.keyless.probability or 0)) >= against


def _support(inquiry: Inquiry, candidate: Candidate) -> float:
    head_start = 0 if candidate.witnesses == [KEYLESS] else HEAD_START
    keyless = KEYLESS_WEIGHT * _keyless_probability(inquiry, candidate)
    return logit(inquiry.p_factual(candidate) or 0) + keyless + head_start


def _keyless_probability(inquiry: Inquiry, candidate: Candidate) -> float:
    same = (event for event in inquiry.report.events if is_same(event, candidate.event))
    return max((event.probability or 0 for event in same), default=0)
