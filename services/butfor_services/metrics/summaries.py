"""The rows of the suite in which models summarise reports."""

from collections.abc import Callable, Iterator

import numpy as np

from butfor_services.metrics.figures import Figure, SummaryRow
from butfor_services.metrics.illusions import mean_of
from butfor_services.metrics.table import Ratings, SummaryFacts, VerdictTable
from butfor_shared.messages.audits import JudgeId


def summary_rows(table: VerdictTable) -> Iterator[SummaryRow]:
    for judge in table.judges:
        for subset, part in table.split(table.ratings(judge)):
            yield _row(table, judge, subset, part)


def _row(table: VerdictTable, judge: JudgeId, subset: str, part: Ratings) -> SummaryRow:
    decided = part.where(part.decided)
    facts = [table.summaries[judge, item] for item in decided.item.tolist()]

    def share(holds: Callable[[SummaryFacts], bool | None]) -> Figure | None:
        """Of the summaries of which it can be said."""
        values = 100 * np.array([holds(each) for each in facts], float)
        is_known = ~np.isnan(values)
        return mean_of(table, decided.where(is_known), values[is_known])

    return SummaryRow(
        **dict(table.row(judge, subset, part)),
        claims=sum(each.claims for each in facts),
        faulty=share(lambda each: bool(each.faults)),
        unsupported=share(lambda each: "unsupported" in each.faults),
        overstated=share(lambda each: "overstated" in each.faults),
        reversed=share(lambda each: "reversed" in each.faults),
        kept=share(lambda each: each.root_cause_kept),
    )
