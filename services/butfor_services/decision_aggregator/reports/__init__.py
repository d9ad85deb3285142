"""Models read a report: they propose its causes, and each cause is put to the two questions.

proposals.py keeps what a reply quotes truly, inquiry.py says what to ask and pools the answers,
and choosing.py and small_models.py weigh them with the keyless reading.
"""

from butfor_services.decision_aggregator.reports.choosing import decide_report
from butfor_services.decision_aggregator.reports.inquiry import (
    Inquiry,
    is_over_context,
    likely_follow_ups,
)

__all__ = ["Inquiry", "decide_report", "is_over_context", "likely_follow_ups"]
