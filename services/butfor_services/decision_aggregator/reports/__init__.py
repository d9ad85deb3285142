"""Models read a report: they propose its causes, and each cause is put to the two questions.

panel.py gets each model's proposal, of which proposals.py and grounding.py keep what the report has
the words for. inquiry.py says what to ask about each cause. choosing.py and small_models.py weigh
the answers with the keyless reading.
"""

from butfor_services.decision_aggregator.reports.choosing import decide_report
from butfor_services.decision_aggregator.reports.inquiry import Inquiry, likely_follow_ups
from butfor_services.decision_aggregator.reports.panel import is_over_context

__all__ = ["Inquiry", "decide_report", "is_over_context", "likely_follow_ups"]
