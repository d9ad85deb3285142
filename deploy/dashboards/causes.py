"""What a stream of reports keeps finding. Its labels hold categories, and no document's words."""

from grafana_foundation_sdk.builders import dashboard

from butfor_shared import telemetry
from butfor_shared.telemetry import SweepGauge
from deploy.dashboards.parts import HERE, bars, board, lines


def count(gauge: SweepGauge) -> str:
    """Without the pod's own labels, so that a line goes on across a restart."""
    [label] = gauge.labels
    return f'sum by ({label}) (max by (sweep, {label}) ({gauge.name}{{{HERE}, sweep=~"$sweep"}}))'


def causes() -> dashboard.Dashboard:
    page = board("causes").time("now-30d", "now")
    root_causes = count(telemetry.ROOT_CAUSES)
    panels = [
        bars(
            "Root causes by category",
            "The share of the reports with a root cause that the ledger holds.",
            "percent",
            f"100 * {root_causes} / scalar(sum({root_causes}))",
            "{{category}}",
        ),
        lines(
            "Root causes over time",
            "Counted when a report arrives, whatever its own date.",
            "none",
            root_causes,
            "{{category}}",
        ),
        lines(
            "Root causes with no action item",
            "No action item in the report addresses its root cause.",
            "none",
            count(telemetry.WITHOUT_ACTION),
            "{{category}}",
        ),
        lines(
            "Reports by what was found",
            "A root cause is established, only suspected, or none; or the analysis is unfinished.",
            "none",
            count(telemetry.REPORTS),
            "{{finding}}",
        ),
    ]
    for panel in panels:
        page.with_panel(panel)
    return page
