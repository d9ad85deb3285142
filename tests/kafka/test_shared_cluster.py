import asyncio
import json
import re
import shutil
import subprocess
from contextlib import closing
from pathlib import Path
from threading import Event

import trustme

import butfor
from butfor_services.metrics.ledger import Ledger
from butfor_shared.database import open_database
from butfor_shared.messages import Document
from butfor_shared.runtime.kafka.asyncapi import contract
from tests.cluster import Cluster
from tests.support import ROOT, cli, document, documents, free_port, wait_until, write_lines
from tools.kafka import Broker


def test_kcat_gets_a_root_cause_and_both_transports_the_same_graphs(cluster, kcat, monkeypatch):
    cluster.serve("all", BUTFOR_METHOD="")
    page = (ROOT / "docs/kafka.md").read_text()
    script, shown = re.search(
        r"```sh\n(echo .*?kcat.*?)```\s+```json\n(.*?)```", page, re.S
    ).groups()
    script = script.replace("127.0.0.1:9092", cluster.address).replace("butfor.", cluster.prefix)
    printed = json.loads(subprocess.check_output(["bash", "-ec", script], timeout=120))
    assert (printed["quote"], "expired" in printed["cause"]) == (json.loads(shown)["quote"], True)
    assert json.loads(cluster.records("graphs")[0])["category"]
    shutil.copytree(ROOT / "examples/reports", "reports")
    for report in sorted(Path("reports").iterdir())[2:]:
        report.unlink()
    remote = butfor.identify("reports", out="remote")
    monkeypatch.delenv("BUTFOR_KAFKA")
    butfor.identify("reports", out="local")
    assert Path("remote/graphs.jsonl").read_text() == Path("local/graphs.jsonl").read_text()
    assert [bool(graph.root_causes) for graph in remote.graphs] == [True, True]


def test_a_streams_latest_versions_are_copied_into_a_run_folder(cluster, provider, kcat):
    provider.respond = lambda seen: "Yes."
    cluster.serve("all", "--model", "openai/m")

    def publish_and_copy(*records):
        wanted = len(cluster.records("graphs")) + len(records)
        cluster.kcat("documents", "-P", input="\n".join(map(json.dumps, records)).encode())
        wait_until(lambda: len(cluster.records("graphs")) == wanted)
        assert "holds 2 documents, of which 0 are" in cli("kafka", "copy", "run").stdout
        return {graph.id: graph for graph in butfor.load("run").graphs}

    first = publish_and_copy(document("a", kind="postmortem"), document("b", "A storm cut it."))
    edited = document("b", "A flood cut it.", ("flood", "cut"))
    second = publish_and_copy(document("a", meta={"team": "ops"}), edited)
    assert (second["a"].version, second["a"].meta) == (first["a"].version, {"team": "ops"})
    assert second["b"].version != first["b"].version
    assert second["b"].labels[second["b"].root_causes[0]] == "flood"
    assert sorted(v.a_text for v in butfor.load("run").verdicts) == ["flood", "storm"]
    assert (provider.count, len({json.loads(v)["id"] for v in cluster.records("verdicts")})) == (
        3,
        3,
    )


def test_an_edit_that_is_finished_first_is_still_the_current_version(cluster, provider, kcat):
    released = Event()

    async def respond(seen):
        if "storm" in seen.prompt and "Warm" not in seen.prompt:
            await asyncio.to_thread(released.wait)
        return "Yes."

    def publish(*records):
        cluster.kcat(
            "documents", "-P", "-k", "b", input="\n".join(map(json.dumps, records)).encode()
        )

    provider.respond = respond
    cluster.serve("all", "--model", "openai/m")
    try:
        # A model's first call goes alone.
        publish(document("a", "Warm storm, cut."))
        wait_until(lambda: cluster.records("graphs"))
        publish(document("b"), document("b", "A flood cut it.", ("flood", "cut")))
        wait_until(lambda: len(cluster.records("graphs")) == 2)
    finally:
        released.set()
    with closing(open_database("ledger/ledger.sqlite")) as database:
        wait_until(lambda: database.execute("SELECT count(*) FROM graphs").fetchone() == (3,))
        _, current = Ledger(database).graphs(json.loads(cluster.records("graphs")[0])["sweep"])
    assert current.labels[current.root_causes[0]] == "flood"


def test_the_published_contract_is_the_models_own():
    assert json.loads((ROOT / "docs/asyncapi.json").read_text()) == contract("butfor.")


def test_bad_messages_are_set_aside_with_reasons_and_can_be_replayed(cluster, kcat):
    cluster.serve("all", "--model", "openai/m", "--method", "direct")
    sweep = {"id": "mine", "methods": ["direct"], "models": ["openai/later"]}
    records = [
        "not JSON",
        json.dumps(Document(**document("newer"), sweep=sweep).model_dump() | {"schema_version": 2}),
        json.dumps(document("far") | {"text": "Hi"}),
        json.dumps(document("unserved", sweep=sweep)),
        json.dumps(document("good")),
    ]
    cluster.kcat("documents", "-P", "-H", b"binary=\xff\xfe", input="\n".join(records).encode())
    wait_until(lambda: len(cluster.records("dead-letters")) == 4)
    listed = cli("kafka", "dead-letters").stdout
    for reason in ("broken JSON", "newer than 1", "outside the text", "served openai/later"):
        assert reason in listed
    wait_until(lambda: len(cluster.records("graphs")) == 3)
    graphs = {graph["id"]: graph for graph in map(json.loads, cluster.records("graphs"))}
    assert [graphs[name]["status"] for name in ("far", "unserved")] == ["failed"] * 2
    assert "outside the text" in graphs["far"]["note"]
    cluster.serve("model-gateway", "--model", "openai/later")
    assert "4 dead letters replayed" in cli("kafka", "dead-letters", "--replay").stdout
    wait_until(lambda: len(cluster.records("verdicts")) == 3)
    assert "3 dead letters" in cli("kafka", "dead-letters").stdout


def test_topics_are_made_as_stated_or_not_at_all(cluster, kcat, monkeypatch):
    with monkeypatch.context() as hands_off:
        hands_off.setenv("BUTFOR_KAFKA_CREATE_TOPICS", "false")
        done = cli("serve", "decision-aggregator", "--port", 0)
    assert (done.returncode, f"{cluster.prefix}evidence" in done.stderr) == (2, True)
    cluster.serve("model-gateway", "--model", "openai/m")
    listing = subprocess.check_output(["kcat", "-b", cluster.address, "-L", "-J"])
    made = {t["topic"]: len(t["partitions"]) for t in json.loads(listing)["topics"]}
    rows = [
        line.split() for line in cli("kafka", "topics", "--model", "openai/m").stdout.splitlines()
    ]
    stated = {row[0]: int(row[-1]) for row in rows if row and row[0].startswith(cluster.prefix)}
    assert stated == {name: n for name, n in made.items() if name.startswith(cluster.prefix)}


def test_sasl_over_tls(broker, provider, tmp_path, monkeypatch):
    authority, port, inner, controller = trustme.CA(), free_port(), free_port(), free_port()
    authority.cert_pem.write_to_path("ca.pem")
    issued = authority.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA)
    subprocess.run(
        ["openssl", "pkey", "-out", "key.pem"], input=issued.private_key_pem.bytes(), check=True
    )
    issued.cert_chain_pems[0].write_to_path("key.pem", append=True)
    login = "org.apache.kafka.common.security.plain.PlainLoginModule required"
    extra = f"""
listeners=SASL_SSL://127.0.0.1:{port},PLAINTEXT://127.0.0.1:{inner},CONTROLLER://127.0.0.1:{controller}
listener.security.protocol.map=SASL_SSL:SASL_SSL,PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
sasl.enabled.mechanisms=PLAIN
listener.name.sasl_ssl.plain.sasl.jaas.config={login} user_analyst="open-sesame";
ssl.keystore.type=PEM
ssl.keystore.location={tmp_path}/key.pem
"""
    secure = Broker(tmp_path / "kafka", port, controller, extra)
    secure.start()
    try:
        with Cluster(secure.address, tmp_path, partitions=1) as cluster:
            settings = {"CA_FILE": "ca.pem", "SASL_MECHANISM": "PLAIN", "USERNAME": "analyst"}
            for name, value in (settings | {"PASSWORD": "open-sesame"}).items():
                monkeypatch.setenv(f"BUTFOR_KAFKA_{name}", value)
            for name, value in cluster.environment.items():
                monkeypatch.setenv(name, value)
            cluster.serve("all", "--model", "openai/m")
            command = ["identify", write_lines("in.jsonl", documents(2)), "--model", "openai/m"]
            assert cli(*command, "--method", "direct", "--out", "run").returncode == 0
            assert "sesame" not in (tmp_path / "run/settings.json").read_text()
            monkeypatch.setenv("BUTFOR_KAFKA_PASSWORD", "wrong")
            refused = cli(*command)
            assert (refused.returncode, "SASL" in refused.stderr) == (2, True)
    finally:
        secure.process.kill()
        secure.process.wait()
