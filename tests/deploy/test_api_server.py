"""A real kube-apiserver judges the chart. No controller or kubelet runs, so no pod starts."""

import json
import secrets
from contextlib import ExitStack

import pytest
import trustme

from tests.deploy.programs import CHART, attempt, render, run, server
from tests.support import free_port, wait_until

KAFKA = {"bootstrap": "kafka.example:9093"}
MODELS = [
    {"name": "openai/gpt-4o-mini", "key": {"secret": "openai", "key": "key"}, "replicas": 2},
    {"name": "ollama/qwen2.5:14b", "baseUrl": "http://ollama.example:11434"},
    {
        "name": "hf/Some-Owner/a_model.with-a-name-that-is-longer-than-any-label-may-be-in-k8s",
        "resources": {"limits": {"nvidia.com/gpu": 1}},
        "cache": {"persistentVolumeClaim": {"claimName": "models"}},
    },
]
EVERYTHING = {
    "models": MODELS,
    "keda": {"enabled": True},
    "monitoring": {"podMonitor": True, "prometheusRule": True, "dashboards": True},
    "sweep": {"args": ["identify", "/input/in.jsonl"], "input": {"configMap": {"name": "in"}}},
}
SECURE = {
    "tls": {"caSecret": "ca", "clientSecret": "client"},
    "sasl": {"mechanism": "SCRAM-SHA-512", "secret": "login"},
}
CHOICES = {
    "off": {"kafka": KAFKA, "networkPolicy": {"enabled": False}},
    "on-with-strimzi": EVERYTHING | {"strimzi": {"enabled": True, "storageClass": "fast"}},
    "on-with-an-existing-kafka-and-a-very-long-name": EVERYTHING | {"kafka": KAFKA | SECURE},
}
pytestmark = pytest.mark.xdist_group("kubernetes")


@pytest.fixture(scope="module")
def kubeconfig(tmp_path_factory, data):
    if not (data / "crds").is_dir():
        pytest.skip("needs the CRDs of Strimzi, KEDA and prometheus-operator in BUTFOR_DATA/crds")
    folder, token, authority = tmp_path_factory.mktemp("k8s"), secrets.token_hex(), trustme.CA()
    store, peer, port = (f"127.0.0.1:{free_port()}" for _ in range(3))
    certificate = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(folder / "ca")
    certificate.private_key_pem.write_to_path(folder / "key")
    certificate.cert_chain_pems[0].write_to_path(folder / "cert")
    (folder / "tokens").write_text(f"{token},admin,admin,system:masters\n")
    cluster = {"server": f"https://{port}", "certificate-authority": str(folder / "ca")}
    context = {"cluster": "test", "user": "admin", "namespace": "butfor"}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "admin", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": context}],
    }
    (folder / "config").write_text(json.dumps(config))
    etcd = [
        f"--data-dir={folder}/etcd",
        f"--listen-client-urls=http://{store}",
        f"--advertise-client-urls=http://{store}",
        f"--listen-peer-urls=http://{peer}",
        f"--initial-advertise-peer-urls=http://{peer}",
        f"--initial-cluster=default=http://{peer}",
    ]
    api = [
        f"--etcd-servers=http://{store}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        f"--secure-port={port.partition(':')[2]}",
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.0.0.0/24",
        f"--tls-cert-file={folder}/cert",
        f"--tls-private-key-file={folder}/key",
        f"--token-auth-file={folder}/tokens",
        f"--service-account-key-file={folder}/key",
        f"--service-account-signing-key-file={folder}/key",
        f"--service-account-issuer=https://{port}",
    ]
    flag = f"--kubeconfig={folder}/config"
    kubectl = ("kubectl", flag, f"--cache-dir={folder}/cache")
    with ExitStack() as stack:
        stack.enter_context(server("etcd", *etcd, log=folder / "etcd.log"))
        stack.enter_context(server("kube-apiserver", *api, log=folder / "api.log"))
        wait_until(lambda: attempt(*kubectl, "get", "--raw=/readyz").returncode == 0, 90)
        run(*kubectl, "create", "--filename", data / "crds")
        run(*kubectl, "create", "namespace", "butfor")
        run(*kubectl, "create", "serviceaccount", "default")
        levels = [f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn")]
        run(*kubectl, "label", "namespace", "butfor", *levels)
        run(*kubectl, "wait", "--for=condition=Established", "crd", "--all")
        yield flag


def submit(kubeconfig, objects):
    flags = ["--dry-run=server", "--validate=strict", "--warnings-as-errors", "--cache-dir=cache"]
    # One by one, as kubectl would validate a List by itself.
    listed = "\n".join(map(json.dumps, objects))
    return attempt("kubectl", kubeconfig, "create", *flags, "--filename=-", input=listed)


def pods_of(objects):
    """The restricted level is enforced on pods, and only warns about what would make them."""
    return [
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": f"pod-{number}"}}
        | {"spec": found["spec"]["template"]["spec"]}
        for number, found in enumerate(objects)
        if found["kind"] in {"Deployment", "Job"}
    ]


@pytest.mark.parametrize("name", CHOICES)
def test_the_chart_is_accepted(kubeconfig, name):
    objects = render(CHOICES[name], name)
    done = submit(kubeconfig, objects + pods_of(objects))
    assert (done.returncode, done.stderr) == (0, "")


def test_the_server_refuses_a_lax_pod_and_a_misspelt_field(kubeconfig):
    objects = render(CHOICES["on-with-strimzi"])
    pod, kafka = pods_of(objects)[0], next(o for o in objects if o["kind"] == "Kafka")
    del pod["spec"]["securityContext"]["seccompProfile"]
    kafka["spec"]["kafka"]["listener"] = []
    refusals = submit(kubeconfig, [pod, kafka]).stderr
    assert 'is forbidden: violates PodSecurity "restricted' in refusals
    assert 'unknown field "spec.kafka.listener"' in refusals


def test_an_upgrade_can_add_a_model_and_change_the_sweep(kubeconfig, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    for count in (1, 2):
        values = json.dumps(CHOICES["on-with-strimzi"] | {"models": MODELS[:count]})
        run("helm", kubeconfig, "upgrade", "--install", "butfor", CHART, "-f-", input=values)
        found = run("kubectl", kubeconfig, "get", "deployments,jobs", "--output=name")
        assert (found.count("butfor-gateway-"), found.count("butfor-sweep-")) == (count, 1)


def test_an_upgrade_leaves_the_job_of_an_unchanged_sweep_alone(kubeconfig, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    jobs = []
    for image in ("butfor:old", "butfor:new"):
        own = {"models": MODELS[:1], "sweep": EVERYTHING["sweep"], "images": {"slim": image}}
        values = json.dumps(CHOICES["off"] | own)
        run("helm", kubeconfig, "upgrade", "--install", "kept", CHART, "-f-", input=values)
        listed = run("kubectl", kubeconfig, "get", "jobs", "--output=json")
        names = [job["metadata"] for job in json.loads(listed)["items"]]
        jobs.append([job["uid"] for job in names if job["name"].startswith("kept-")])
    assert (len(jobs[0]), jobs[1]) == (1, jobs[0])
