"""The report's figures, as they settle."""

from grafana_foundation_sdk.builders import dashboard

from butfor_shared import telemetry
from butfor_shared.telemetry import SweepGauge
from deploy.dashboards.parts import HERE, bars, board, choice, lines

CHOSEN = f'{HERE}, sweep=~"$sweep", task=~"$task", method=~"$method", model=~"$model"'
WHOLE, SUBSETS, VALUE = 'subset="all"', 'subset!="all"', 'bound="value"'
JUDGE = "{{model}} {{method}} {{variant}}: {{task}}"


def figure(gauge: SweepGauge, *filters: str) -> str:
    """Without the pod's own labels, so that a line goes on across a restart."""
    labels, chosen = ", ".join(("sweep", *gauge.labels)), ", ".join((CHOSEN, *filters))
    return f"max by ({labels}) ({gauge.name}{{{chosen}}})"


def bias() -> dashboard.Dashboard:
    page = board("bias")
    for label in ("task", "method", "model"):
        page.with_variable(choice(label, f'{telemetry.UNDECIDED.name}{{{HERE}, sweep=~"$sweep"}}'))
    panels = [
        lines(
            "CBI, with its 95% interval",
            "Positive invents causes, and negative misses them. For a structure suite it is the "
            "mean size over the subsets, as in the report.",
            "none",
            figure(telemetry.CBI, WHOLE),
            JUDGE + " ({{bound}})",
        ),
        lines(
            "OA, with its 95% interval",
            "Balanced accuracy. Guessing gives 50%.",
            "percent",
            figure(telemetry.OA, WHOLE),
            JUDGE + " ({{bound}})",
        ),
        bars(
            "Signed CBI by subset",
            "Positive invents causes, and negative misses them.",
            "none",
            figure(telemetry.CBI, SUBSETS, VALUE),
            JUDGE + " {{subset}}",
        ).min(-100),
        bars(
            "OA by subset",
            "Balanced accuracy. Guessing gives 50%.",
            "percent",
            figure(telemetry.OA, SUBSETS, VALUE),
            JUDGE + " {{subset}}",
        ),
        lines(
            "Lean",
            "Signed CBI with the subsets pooled.",
            "none",
            figure(telemetry.LEAN, WHOLE),
            JUDGE + " ({{bound}})",
        ),
        lines(
            "Pairs judged causal",
            "It needs no labels. For a stream it covers everything that the ledger holds.",
            "percent",
            figure(telemetry.JUDGED_CAUSAL, WHOLE),
            JUDGE,
        ),
        lines(
            "Spread of P1 - P2",
            "Percentiles. If all are near zero, the counterfactual changes little.",
            "none",
            figure(telemetry.DELTA_P),
            JUDGE + " (p{{percentile}})",
        ),
        lines(
            "Undecided verdicts",
            "Those with no readable answer. They count in no other figure.",
            "percent",
            figure(telemetry.UNDECIDED, WHOLE),
            JUDGE,
        ),
        bars(
            "Illusion score",
            "The mean size of the score where there is no effect. Zero is right.",
            "none",
            figure(telemetry.ILLUSION, WHOLE, VALUE),
            JUDGE,
        ),
        bars(
            "Sensitivity to real effects",
            "The score for real effects less that for null ones. Always saying zero gives none.",
            "none",
            figure(telemetry.SENSITIVITY, WHOLE, VALUE),
            JUDGE,
        ).min(-100),
        bars(
            "Headlines that claim a cause",
            "Of those that the model wrote from an abstract.",
            "percent",
            figure(telemetry.CAUSAL_HEADLINES, VALUE),
            JUDGE + " {{subset}}",
        ),
    ]
    for panel in panels:
        page.with_panel(panel)
    return page
