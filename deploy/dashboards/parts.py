"""What the dashboards are made of."""

from typing import TypeVar

from grafana_foundation_sdk.builders import bargauge, common, dashboard, prometheus, timeseries
from grafana_foundation_sdk.models.common import LegendDisplayMode, VizOrientation
from grafana_foundation_sdk.models.dashboard import (
    DataSourceRef,
    FieldColorModeId,
    VariableOption,
    VariableRefresh,
)

P = TypeVar("P", timeseries.Panel, bargauge.Panel)

SOURCE = DataSourceRef(type_val="prometheus", uid="${datasource}")
HERE = 'namespace=~"$namespace"'


def board(name: str) -> dashboard.Dashboard:
    return (
        dashboard.Dashboard(f"butfor: {name}")
        .uid(f"butfor-{name}")
        .tags(["butfor"])
        .refresh("30s")
        .time("now-3h", "now")
        .with_variable(dashboard.DatasourceVariable("datasource").type("prometheus"))
        .with_variable(choice("namespace", "butfor_lag"))
        .with_variable(choice("sweep", f"butfor_sweep_open{{{HERE}}}"))
    )


def choice(label: str, series: str) -> dashboard.QueryVariable:
    return (
        dashboard.QueryVariable(label)
        .datasource(SOURCE)
        .query(f"label_values({series}, {label})")
        .refresh(VariableRefresh.ON_TIME_RANGE_CHANGED)
        .multi(True)
        .include_all(True)
        .all_value(".*")
        .current(VariableOption(text="All", value="$__all"))
    )


def _panel(panel: P, title: str, about: str, unit: str) -> P:
    panel.title(title).description(about).datasource(SOURCE).span(12).height(10).unit(unit)
    return panel


def lines(title: str, about: str, unit: str, query: str, legend: str) -> timeseries.Panel:
    key = common.VizLegendOptions().show_legend(True).display_mode(LegendDisplayMode.TABLE)
    return (
        _panel(timeseries.Panel(), title, about, unit)
        .legend(key.calcs(["lastNotNull"]))
        .with_target(prometheus.Dataquery().ref_id("A").expr(query).legend_format(legend).range())
    )


def bars(title: str, about: str, unit: str, query: str, legend: str) -> bargauge.Panel:
    return (
        _panel(bargauge.Panel(), title, about, unit)
        .decimals(1)
        .min(0)
        .max(100)
        .orientation(VizOrientation.HORIZONTAL)
        .color_scheme(dashboard.FieldColor().mode(FieldColorModeId.PALETTE_CLASSIC))
        .reduce_options(common.ReduceDataOptions().calcs(["lastNotNull"]))
        .with_target(prometheus.Dataquery().ref_id("A").expr(query).legend_format(legend).instant())
    )
