"""A sweep's gauges. Its figures come from the function that gives the report's."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import isfinite

import numpy as np

from butfor_services.metrics.figures import ALL, ClaimRow, Figure, PairRow, Row, ScoreRow
from butfor_services.metrics.judges import judge_of
from butfor_services.metrics.labels import MOST_JUDGES, LabelLimits
from butfor_services.metrics.ledger import Ledger
from butfor_services.metrics.summary import Summary
from butfor_services.metrics.themes.gauges import read_causes
from butfor_shared import telemetry
from butfor_shared.messages import Verdict
from butfor_shared.messages.audits import JudgeId
from butfor_shared.telemetry import Reading, SweepGauge

PERCENTILES = (5, 25, 50, 75, 95)


def read_progress(ledger: Ledger, sweep: str) -> Iterator[Reading]:
    progress = ledger.progress(sweep)
    # A stream has no stated number of parts, and is open only while it is_open verdicts.
    read = progress.parts_announced + progress.parts_failed
    is_open = progress.verdicts < progress.expected or read < (progress.parts or 0)
    yield Reading(telemetry.OPEN, (), is_open)
    yield Reading(telemetry.VERDICTS, ("expected",), progress.expected)
    yield Reading(telemetry.VERDICTS, ("done",), progress.verdicts)
    yield Reading(telemetry.VERDICTS, ("failed",), progress.failed)


def read_figures(ledger: Ledger, sweep: str) -> Iterator[Reading]:
    """The most important come first, for when there are too many to export."""
    yield from read_causes(ledger.graphs(sweep))
    limits, delta_p_counts, summary = LabelLimits(), DeltaPCounts(), Summary()
    for verdict in limits.apply(ledger.verdicts(sweep)):
        delta_p_counts.add(verdict)
        summary.add(verdict)
    metrics = summary.metrics(sweep, complete=False)
    yield Reading(telemetry.LEFT_OUT, (), limits.left_out)
    for model in metrics.models[:MOST_JUDGES]:
        yield Reading(telemetry.UNREADABLE, (model.model,), model.unreadable or 0)
    yield from delta_p_counts.readings()
    rows: list[Row] = [*metrics.pairs, *metrics.scores, *metrics.claims]
    for row in sorted(rows, key=lambda row: row.subset != ALL):
        if row.source == "run":
            yield from _read_row(row)


def _read_row(row: Row) -> Iterator[Reading]:
    labels = (row.task, row.subset, *_name(row.judge))
    for gauge, figure in _figures(row).items():
        if isinstance(figure, Figure):
            for bound, value in figure:
                if value is not None:
                    yield Reading(gauge, (*labels, bound), value)
        elif figure is not None:
            yield Reading(gauge, labels, figure)


def _figures(row: Row) -> dict[SweepGauge, Figure | float | None]:
    figures: dict[SweepGauge, Figure | float | None] = {telemetry.UNDECIDED: row.undecided}
    if isinstance(row, PairRow):
        figures |= {telemetry.OA: row.oa, telemetry.CBI: row.cbi, telemetry.LEAN: row.lean}
        figures |= {telemetry.JUDGED_CAUSAL: row.judged_causal}
    elif isinstance(row, ScoreRow):
        figures |= {telemetry.ILLUSION: row.bias, telemetry.SENSITIVITY: row.sensitivity}
    elif isinstance(row, ClaimRow):
        figures |= {telemetry.CAUSAL_HEADLINES: row.causal}
    return figures


def _name(judge: JudgeId) -> tuple[str, str, str]:
    return judge.method, " + ".join(judge.models), judge.variant


class DeltaPCounts:
    """Counts each judge's P1 - P2 by hundredths."""

    def __init__(self) -> None:
        self._counts: dict[tuple[str, JudgeId], Counter[float]] = defaultdict(Counter)

    def add(self, verdict: Verdict) -> None:
        if verdict.delta_p is not None and isfinite(verdict.delta_p):
            self._counts[verdict.task, judge_of(verdict)][round(verdict.delta_p, 2)] += 1

    def readings(self) -> Iterator[Reading]:
        for (task, judge), counts in self._counts.items():
            values, weights = list(counts), list(counts.values())
            found = np.percentile(values, PERCENTILES, weights=weights, method="inverted_cdf")
            for percentile, value in zip(PERCENTILES, found, strict=True):
                yield Reading(telemetry.DELTA_P, (task, *_name(judge), str(percentile)), value)
