import json
import re
import shutil
from pathlib import Path

import yaml

from butfor.serving.services import SERVICES
from butfor_shared.settings import Settings
from tests.deploy.programs import attempt, run
from tests.support import ROOT

CONFIG = ("docker-compose", "--file", ROOT / "deploy/compose.yaml", "config", "--format=json")
SHELL = {"MODEL": "openai/m", "OPENAI_API_KEY": "sk-the-key"}
FOR_COMMANDS = re.compile(
    r"limit|skip_bad|marks|text_column|corrections|prune|redo|allow|stop_early|reports|abstracts"
    r"|max_cost|out|data|data_mirror|fail_if"
)
FIXED = re.compile(r"model|host|port|ledger|kafka|kafka_(tls|\w+_file|sasl_\w+|username|password)")


def services(**shell):
    return json.loads(run(*CONFIG, env=SHELL | {"GRAFANA_PASSWORD": "chosen"} | shell))["services"]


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


def test_every_variable_that_an_adapter_reads_reaches_the_gateway():
    adapters = (ROOT / "services/butfor_services/model_gateway/adapters").rglob("*.py")
    source = "".join(file.read_text() for file in adapters)
    names = set(re.findall(r'(?:_variable = |environ.get\()"([A-Z_]+)"', source))
    assert {"DEEPSEEK_BASE_URL", "OPENAI_API_VERSION"} < names
    names |= {"HTTPS_PROXY", "no_proxy", "BUTFOR_PROVIDERS__DEEPSEEK__BASE_URL"}
    shell = {name: f"value of {name}" for name in names}
    assert services(**shell)["model-gateway"]["environment"].items() >= shell.items()


def test_every_setting_of_a_service_is_passed_on_with_the_file_that_it_names():
    wanted = [
        n for n in Settings.model_fields if not (FOR_COMMANDS.fullmatch(n) or FIXED.fullmatch(n))
    ]
    shell = {f"BUTFOR_{name.upper()}": f"/given/{name}" for name in wanted}
    found = services(**shell)
    passed = {pair for service in found.values() for pair in service.get("environment", {}).items()}
    assert shell.items() - passed == set()
    mounts = {(v["source"], v["target"]) for v in found["pair-finder"]["volumes"]}
    assert {(f"/given/{name}",) * 2 for name in ("config", "calibration", "prompts")} <= mounts
