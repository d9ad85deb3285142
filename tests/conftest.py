import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from tests.cluster import Cluster
from tests.fakes.provider import FakeProvider
from tests.support import ROOT, free_port
from tools.kafka import JARS, Broker

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

os.environ |= {"HF_HUB_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1"}
DATA = Path(os.environ.get("BUTFOR_DATA") or ROOT / ".tools/data").resolve()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """In CI, a test that can't run is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test sees the developer's settings or keys, or downloads a corpus."""
    for name in list(os.environ):
        if name.startswith("BUTFOR_") or name.endswith("_API_KEY") or name == "OLLAMA_HOST":
            monkeypatch.delenv(name)
    monkeypatch.setenv("BUTFOR_DATA", str(tmp_path / "no-data"))
    monkeypatch.setenv("BUTFOR_DATA_MIRROR", "http://127.0.0.1:1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def provider(monkeypatch, _isolated):
    with FakeProvider() as fake:
        for name, value in fake.environment().items():
            monkeypatch.setenv(name, value)
        yield fake


@pytest.fixture(scope="session")
def data():
    if not (DATA / "eventstoryline").is_dir() or not (DATA / "causal-illusion").is_dir():
        pytest.skip("needs the corpora: run `butfor data fetch --data DIR` and set BUTFOR_DATA")
    return DATA


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    if not (JARS.is_dir() and shutil.which("java")):
        pytest.skip("needs Java and Kafka's jars: run `make kafka-jars`")
    broker = Broker(tmp_path_factory.mktemp("kafka"), free_port(), free_port())
    broker.start()
    yield broker
    broker.process.kill()
    broker.process.wait()


@pytest.fixture
def cluster(broker, provider, tmp_path, monkeypatch):
    """Topics of its own on the shared broker. Commands and services find them by variables."""
    with Cluster(broker.address, tmp_path) as cluster:
        for name, value in cluster.environment.items():
            monkeypatch.setenv(name, value)
        yield cluster


@pytest.fixture
def page():
    """A page in a real browser. Any request for the network, or any error, fails the test."""
    from playwright.sync_api import sync_playwright

    chromium = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if not chromium:
        pytest.skip("needs chromium on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
        page, problems = browser.new_context(offline=True).new_page(), []
        page.on("request", lambda r: r.url.startswith("file:") or problems.append(r.url))
        page.on("pageerror", problems.append)
        page.on("console", lambda message: problems.append(message.text))
        yield page
        browser.close()
    assert problems == []
