import re
import subprocess
import sys
from pathlib import Path

import yaml
from prometheus_client.metrics import MetricWrapperBase

from butfor_shared import telemetry
from deploy.dashboards import generate
from tests.deploy.programs import CHART, run
from tests.support import ROOT, documents

CASES = Path(__file__).with_name("alerts.yaml")
DOCS = ROOT / "docs/operations.md"


def test_each_alert_fires_and_has_a_remedy():
    run("promtool", "test", "rules", CASES)
    (group,) = yaml.safe_load((CHART / "files/alerts.yaml").read_text())["groups"]
    cases = [c for t in yaml.safe_load(CASES.read_text())["tests"] for c in t["alert_rule_test"]]
    alerts = {rule["alert"] for rule in group["rules"]}
    assert alerts == {case["alertname"] for case in cases if case["exp_alerts"]}
    assert alerts == set(re.findall(r"Butfor[A-Z]\w+", DOCS.read_text()))


def test_the_dashboards_are_what_make_dashboards_writes():
    assert {path: path.read_text() for path in (CHART / "files/dashboards").iterdir()} == generate()


def test_the_docs_and_the_alerts_name_the_catalogues_metrics():
    catalogue = {
        metric.name if isinstance(metric, telemetry.SweepGauge) else metric.describe()[0].name
        for metric in vars(telemetry).values()
        if isinstance(metric, telemetry.SweepGauge | MetricWrapperBase)
    }

    def named_in(file):
        return {n.removesuffix("_total") for n in re.findall(r"(?<!/)butfor_\w+", file.read_text())}

    assert named_in(DOCS) == catalogue
    assert named_in(CHART / "files/alerts.yaml") <= catalogue


def test_a_run_in_one_process_does_not_import_prometheus(provider):
    script = (
        f"import sys, butfor.cli; butfor.identify({documents(1)}, model='openai/m',"
        " method='direct'); sys.exit('prometheus_client' in sys.modules)"
    )
    assert (subprocess.run([sys.executable, "-c", script]).returncode, provider.count) == (0, 1)
