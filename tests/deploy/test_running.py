"""The chart's containers as processes, with a real Kafka under them and a real Prometheus."""

import json
import re
import shutil
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest

from butfor_shared import topics
from butfor_shared.messages import Graph
from tests.deploy.pods import Pod
from tests.deploy.programs import CHART, by_component, render, server
from tests.fakes.provider import by_prompt, error
from tests.support import document, free_port, wait_until

pytestmark = pytest.mark.skipif(not shutil.which("kcat"), reason="needs kcat")
SECRETS = {"first": {"key": "sk-first-0123456789"}, "second": {"key": "sk-second-0123456789"}}
LIMITED, OTHER, CALLS_A_SECOND = "openai/Model-A", "anthropic/b", 30


def values(cluster, provider):
    limits = {"requests_per_minute": 60 * CALLS_A_SECOND, "price": {"input": 1, "output": 2}}
    suites = ["text-length", "contingency", "headlines"]
    return {
        "kafka": {"bootstrap": cluster.address, "prefix": cluster.prefix, "partitions": 2},
        "settings": {"kafka_session_seconds": 30, "data_mirror": "http://127.0.0.1:1"},
        "models": [
            {
                "name": LIMITED,
                "baseUrl": f"{provider.url}/v1",
                "key": {"secret": "first", "key": "key"},
                "settings": limits,
                "replicas": 2,
            },
            {"name": OTHER, "baseUrl": provider.url, "key": {"secret": "second", "key": "key"}},
        ],
        "services": {"pair-finder": {"methods": ["direct"]}},
        "sweep": {
            "args": ["audit", *suites, "--limit=40", "--samples=1", "--data", "/input"],
            "input": {"persistentVolumeClaim": {"claimName": "corpora"}},
        },
        "keda": {"enabled": True},
        "monitoring": {"podMonitor": True},
    }


def respond(seen):
    if seen.number == 5:
        return error(503, "Overloaded")
    if re.search(r"yes or no", seen.prompt, re.I):
        return by_prompt(seen)
    return "Coffee causes sleep" if "headline" in seen.prompt else str(len(seen.prompt) % 100)


@contextmanager
def prometheus(targets, path, folder):
    scrape = {"job_name": "butfor", "metrics_path": path, "static_configs": [{"targets": targets}]}
    config = {"global": {"scrape_interval": "1s"}, "scrape_configs": [scrape]}
    (folder / "prometheus.yaml").write_text(json.dumps(config))
    address = f"127.0.0.1:{free_port()}"

    def query(expression):
        try:
            with urlopen(f"http://{address}/api/v1/query?{urlencode({'query': expression})}") as r:
                found = json.load(r)["data"]["result"]
        except OSError:  # It is starting, or the query is wrong. Either way there is no data.
            return []
        return [(s["metric"], float(s["value"][1])) for s in found if s["value"][1] != "NaN"]

    flags = [f"--config.file={folder}/prometheus.yaml", f"--storage.tsdb.path={folder}/tsdb"]
    with server("prometheus", *flags, f"--web.listen-address={address}", log=folder / "log"):
        yield query


def dashboard_queries():
    """As Grafana sends them, with every variable at All."""
    queries = {}
    for file in (CHART / "files/dashboards").iterdir():
        board = json.loads(file.read_text())
        variables = [v for v in board["templating"]["list"] if v["type"] == "query"]
        own = {panel["title"]: panel["targets"][0]["expr"] for panel in board["panels"]}
        own |= {v["name"]: re.match(r"label_values\((.*),", v["query"])[1] for v in variables}
        for title, query in own.items():
            for variable in variables:
                query = query.replace(f"${variable['name']}", variable["allValue"])
            queries[title] = query.replace("$__rate_interval", "5m")
    return queries


def shown_cbi(query):
    queries = dashboard_queries()
    panels = (queries["CBI, with its 95% interval"], queries["Signed CBI by subset"])
    names = ("task", "subset", "method", "model", "bound")
    return {tuple(map(labels.get, names)): value for q in panels for labels, value in query(q)}


def reported_cbi(report):
    return {
        (row["task"], row["subset"], row["method"], " + ".join(row["models"]), bound): value
        for row in report["pairs"]
        if row["source"] == "run"
        for bound, value in row["cbi"].items()
        if row["subset"] == "all" or bound == "value"
    }


def settles(look, wanted):
    try:
        wait_until(lambda: time.sleep(0.3) or look() == wanted, 45)
    except AssertionError:
        assert look() == wanted


def test_the_charts_pods_finish_a_sweep_that_prometheus_shows(cluster, provider, data, tmp_path):
    provider.respond = respond
    objects = render(values(cluster, provider))
    names = [o["metadata"]["name"] for o in objects if o["kind"] == "PersistentVolumeClaim"]
    claims = {name: tmp_path / name for name in names} | {"corpora": data}
    scalers, pods = by_component(objects, "ScaledObject"), {}
    with ExitStack() as stack:

        def start(name, workload):
            pod = pods[name] = Pod(workload["template"]["spec"], tmp_path / name, claims, SECRETS)
            stack.callback(pod.kill)
            return pod

        for name, workload in by_component(objects, "Deployment").items():
            for replica in range(workload.get("replicas") or scalers[name]["minReplicaCount"]):
                start(f"{name}-{replica}", workload)
        services = list(pods.values())
        (endpoint,) = by_component(objects, "PodMonitor")[None]["podMetricsEndpoints"]
        targets = [pod.address(endpoint["port"]) for pod in services]
        query = stack.enter_context(prometheus(targets, endpoint["path"], tmp_path))
        for pod in services:
            pod.wait_for_probes()
        settles(partial(query, "sum(up)"), [({}, len(services))])
        for pod in (pod for name, pod in pods.items() if topics.slug(LIMITED) in name):
            wait_until(lambda pod=pod: "1 partitions assigned" in pod.log.read_text())

        job = start("sweep", by_component(objects, "Job")["sweep"])
        assert job.process.wait(200) == 0, job.log.read_text()
        (written,) = claims["test-butfor-runs"].glob("*/metrics.json")
        report = json.loads(written.read_text())
        check_the_calls(provider)

        wanted = reported_cbi(report)
        assert len(set(wanted.values())) > 5
        settles(partial(shown_cbi, query), wanted)
        cluster.kcat("graphs", "-P", input=graph_of(report["sweep"]).to_json())
        queries = dashboard_queries()
        settles(lambda: [title for title in queries if not query(queries[title])], [])
        assert query(queries["Progress"]) == [({"sweep": report["sweep"]}, 100)]
        check_the_counters(query, report)

        metrics = pods["metrics-0"]
        metrics.kill()
        settles(partial(shown_cbi, query), {})
        ledger = list(claims["test-butfor-ledger"].iterdir())
        assert ledger
        for file in ledger:
            file.unlink()
        metrics.start()
        metrics.wait_for_probes()
        settles(partial(shown_cbi, query), wanted)

        for pod in services:
            pod.process.terminate()
        assert [pod.process.wait(60) for pod in services] == [0] * len(services)


def graph_of(sweep):
    """An audit gives none, and the dashboard of causes needs one."""
    cause = {"id": "e1", "start": 0, "end": 9, "role": "root-cause"}
    return Graph(
        id="d", sweep=sweep, events=[cause], links=[], root_causes=["e1"], category="Capacity"
    )


def check_the_calls(provider):
    """Each model has its own key, and two replicas together keep to one limit."""
    keys = {
        (c.model, c.headers.get("Authorization") or c.headers["x-api-key"]) for c in provider.calls
    }
    assert keys == {("Model-A", "Bearer sk-first-0123456789"), ("b", "sk-second-0123456789")}
    times = [call.at for call in provider.calls if call.model == "Model-A"]
    busiest = max(sum(start <= time < start + 3 for time in times) for start in times)
    assert busiest < 1.4 * 3 * CALLS_A_SECOND < len(times)


def check_the_counters(query, report):
    (spent,) = (row for row in report["models"] if row["model"] == LIMITED)
    own = f'model="{LIMITED}"'
    for series, wanted in {
        f'butfor_attempts_total{{{own}, outcome="answered"}}': spent["calls"],
        f'butfor_tokens_total{{{own}, kind="input"}}': spent["tokens"]["input"],
        f"butfor_cost_dollars_total{{{own}}}": spent["cost"],
        'butfor_attempts_total{outcome="retried"}': 1,
        "butfor_lag": 0,
    }.items():
        settles(partial(query, f"sum({series})"), [({}, pytest.approx(wanted))])


def test_a_refused_key_lag_and_dead_letters_are_exported(cluster, provider):
    provider.respond = lambda seen: error(401, "Bad key")
    service = cluster.serve("all", "--model", "openai/m", "--method", "direct")
    assert 'butfor_model_paused{model="openai/m"} 0.0' in service.get("/metrics")
    cluster.kcat("documents", "-P", input=f"{json.dumps(document())}\nnot JSON\n".encode())
    wanted = [
        'butfor_model_paused{model="openai/m"} 1.0',
        'butfor_attempts_total{model="openai/m",outcome="stopped"} 1.0',
        'butfor_lag{topic="dead-letters"} 1.0',
        f'butfor_lag{{topic="{topics.requests("openai/m")}"}} 1.0',
    ]
    settles(lambda: [line for line in wanted if line not in service.get("/metrics")], [])
    assert re.search(r'butfor_sweep_open\{sweep="stream-\w+"\} 1.0', service.get("/metrics"))
