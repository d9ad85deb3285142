"""What no API server checks."""

import json
import re

import pytest
import yaml

from butfor.serving.services import SERVICES
from butfor_shared import topics
from butfor_shared.runtime.kafka.bus import group_of
from butfor_shared.runtime.kafka.catalogue import TOPICS, all_topics, family
from butfor_shared.settings import load_settings
from tests.deploy.programs import by_component, render, template
from tests.support import ROOT

KAFKA = {"kafka": {"bootstrap": "kafka.example:9093"}}
MODELS = [
    {"name": "openai/m", "key": {"secret": "the-key", "key": "key"}},
    {"name": "ollama/Qwen2.5:14b", "baseUrl": "http://ollama.example:11434"},
    {"name": f"hf/owner/{'long_' * 20}"},
]


def containers(objects):
    specs = by_component(objects, "Deployment") | by_component(objects, "Job")
    return {name: spec["template"]["spec"]["containers"][0] for name, spec in specs.items()}


def test_there_is_a_deployment_per_service_and_a_gateway_per_model():
    found = [c["args"] for c in containers(render(KAFKA | {"models": MODELS})).values()]
    assert {args[1] for args in found} == set(SERVICES)
    served = [args[3:] for args in found if args[1] == "model-gateway"]
    assert sorted(served) == sorted([model["name"]] for model in MODELS)


def test_a_key_reaches_only_its_models_gateway():
    found = containers(render(KAFKA | {"models": MODELS, "sweep": {"args": ["audit", "illusion"]}}))
    holders = [c["args"] for c in found.values() if "the-key" in json.dumps(c)]
    assert holders == [["serve", "model-gateway", "--model", "openai/m"]]


def test_only_pods_that_call_out_may_and_only_on_their_port():
    policies = by_component(render(KAFKA | {"models": MODELS[:2]}), "NetworkPolicy")
    ports = {
        name: {port["port"] for rule in policy["egress"] for port in rule["ports"]}
        for name, policy in policies.items()
    }
    first, second = (f"gateway-{topics.slug(model['name'])}" for model in MODELS[:2])
    download = {name: {443} for name in ("pair-finder", "decision-aggregator", "graph-builder")}
    assert ports == {None: {53, 9093}, first: {443}, second: {11434}, **download}


def test_the_local_image_goes_where_a_model_runs():
    found = containers(render(KAFKA | {"models": MODELS})).values()
    local = {c["args"][1]: c["args"][3] for c in found if c["image"].endswith("-local")}
    assert local == {"model-gateway": MODELS[2]["name"]}


def test_keda_watches_the_topics_and_groups_that_the_services_use():
    objects = render(KAFKA | {"models": MODELS, "keda": {"enabled": True}})
    watched = {
        (
            containers(objects)[name]["args"][1],
            t["metadata"]["topic"],
            t["metadata"]["consumerGroup"],
        )
        for name, scaler in by_component(objects, "ScaledObject").items()
        for t in scaler["triggers"]
    }
    assert watched == {
        (TOPICS[family(topic)].group, f"butfor.{topic}", group_of(topic, "butfor."))
        for topic in all_topics(tuple(model["name"] for model in MODELS))
        if TOPICS[family(topic)].group in SERVICES and not topic.startswith("waiting.")
    }


def test_settings_arrive_with_their_types(monkeypatch):
    own = {"tokens_per_minute": 30_000_000, "options": {"numCtx": 8192}}
    values = {"models": [MODELS[1] | {"settings": own}], "settings": {"kafka_most_behind": 2000000}}
    gateway = next(c for n, c in containers(render(KAFKA | values)).items() if "gateway" in n)
    for variable in gateway["env"]:
        monkeypatch.setenv(variable["name"], variable["value"])
    settings = load_settings()
    limits = settings.models[MODELS[1]["name"]]
    assert (settings.kafka_most_behind, limits.tokens_per_minute) == (2_000_000, 30_000_000)
    assert json.dumps(limits.options) == '{"numCtx": 8192}'


def test_the_limit_on_bias_reaches_the_alert():
    objects = render(KAFKA | {"monitoring": {"prometheusRule": True, "cbiLimit": 7.5}})
    assert "> scalar(vector(7.5))" in json.dumps(by_component(objects, "PrometheusRule"))


def test_the_values_in_the_docs_render():
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/operations.md").read_text(), re.S)
    values = {name: value for block in blocks for name, value in yaml.safe_load(block).items()}
    assert "sweep" in containers(render(values))


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"kafka": {}}, "set kafka.bootstrap"),
        ({"model": []}, "'model' not allowed"),
        ({"models": [{"name": "gpt-4o"}]}, "/models/0/name"),
        ({"models": [{"name": "openai/m", "key": "sk-in-plain-text"}]}, "/models/0/key"),
        ({"models": MODELS[:1] * 2}, "listed twice"),
        ({"settings": {"kafka_password": "plain"}}, "kafka_password"),
        ({"services": {"metrics": {"replicas": 2}}}, "'replicas' not allowed"),
        ({"sweep": {"args": ["audit"], "models": ["openai/m"]}}, "openai/m has no gateway"),
    ],
)
def test_bad_values_are_refused_with_the_reason(values, complaint):
    done = template(KAFKA | values)
    assert (done.returncode, complaint in done.stderr) == (1, True), done.stderr
