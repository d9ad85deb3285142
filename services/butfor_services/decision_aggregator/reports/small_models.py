"""Chooses the root cause where no model gave a whole graph, as small ones can't.

Such a model names a cause well, but names one whether or not the report has any, and its
counterfactual answers are noise. So its cause comes first, and its other answers decide whether to
give one. The figures here were set on development reports, with granite-3.3-2b.
"""

from statistics import fmean

from butfor_services.decision_aggregator.reports.inquiry import Candidate, Inquiry
from butfor_services.decision_aggregator.reports.panel import is_yes
from butfor_shared.messages.calibrations import sigmoid
from butfor_shared.messages.proposals import KEYLESS

DENIED = 0.05
"""With a smaller P1, a cause gives way to another that is affirmed."""
KEYLESS_LOG_ODDS = 3.5
"""What a cause that the keyless reading is sure of adds. Its finding none takes nothing away."""
RIGHT = 0.85
"""How often the model's cause is the right one, in a report that has one."""


def weigh_with_keyless(inquiry: Inquiry, candidates: list[Candidate]) -> list[Candidate]:
    """The root cause, or none."""
    best = _likeliest(inquiry, candidates)
    evidence = inquiry.evidence_for(best)
    if not evidence:
        return _keyless_alone(inquiry, candidates)
    keyless = max((event.probability or 0 for event in inquiry.report.events), default=0)
    log_odds = fmean(evidence) + KEYLESS_LOG_ODDS * keyless
    return [best.with_probability(round(RIGHT * sigmoid(log_odds), 2))] if log_odds > 0 else []


def _likeliest(inquiry: Inquiry, candidates: list[Candidate]) -> Candidate:
    """The one that most models name. P1 settles a tie, as between the parts of a long report."""

    def rank(candidate: Candidate) -> tuple[int, float]:
        return len(set(candidate.witnesses) - {KEYLESS}), inquiry.p_factual(candidate) or 0

    best = max(candidates, key=rank)
    p1 = inquiry.p_factual(best)
    if p1 is not None and p1 < DENIED:
        return next((c for c in candidates if is_yes(inquiry.p_factual(c))), best)
    return best


def _keyless_alone(inquiry: Inquiry, candidates: list[Candidate]) -> list[Candidate]:
    if inquiry.keyless and any(KEYLESS in candidate.witnesses for candidate in candidates):
        return [Candidate(inquiry.keyless, witnesses=[KEYLESS])]
    return []
