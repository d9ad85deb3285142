import json
import shutil
from pathlib import Path

import yaml

from butfor.serving.services import SERVICES
from tests.deploy.programs import attempt, run
from tests.support import ROOT

CONFIG = ("docker-compose", "--file", ROOT / "deploy/compose.yaml", "config", "--format=json")
SHELL = {"MODEL": "openai/m", "OPENAI_API_KEY": "sk-the-key"}


def services():
    return json.loads(run(*CONFIG, env=SHELL | {"GRAFANA_PASSWORD": "chosen"}))["services"]


def test_there_is_no_default_password():
    done = attempt(*CONFIG, env=SHELL)
    assert (done.returncode, "choose a password" in done.stderr) == (1, True)


def test_ports_are_on_loopback_and_keys_reach_only_the_gateway():
    found = services()
    assert {port["host_ip"] for s in found.values() for port in s.get("ports", ())} == {"127.0.0.1"}
    assert [name for name in found if "sk-the-key" in json.dumps(found[name])] == ["model-gateway"]


def test_every_service_runs_and_is_scraped():
    found = services()
    assert [found[name]["command"][:2] for name in SERVICES] == [["serve", n] for n in SERVICES]
    mounts = [volume for service in found.values() for volume in service.get("volumes", ())]
    assert all(Path(mount["source"]).exists() for mount in mounts if mount["type"] == "bind")
    for mount in found["prometheus"]["volumes"]:
        if mount["type"] == "bind":
            shutil.copy(mount["source"], Path(mount["target"]).name)
    assert "4 rules found" in run("promtool", "check", "config", "prometheus.yml")
    (job,) = yaml.safe_load(Path("prometheus.yml").read_text())["scrape_configs"]
    assert set(job["dns_sd_configs"][0]["names"]) == set(SERVICES)
