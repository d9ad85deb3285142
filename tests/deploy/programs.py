"""Finds and runs the programs that `make deploy-tools` installs."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
import yaml

from tests.support import ROOT

CHART = ROOT / "k8s"
FOLDERS = [str(ROOT / ".tools/deploy/bin"), str(ROOT / ".tools/prometheus/usr/bin")]


def find(name):
    found = shutil.which(name, path=os.pathsep.join([*FOLDERS, os.environ["PATH"]]))
    return found or pytest.skip(f"needs {name}: run `make deploy-tools`")


def attempt(name, *arguments, **options):
    command = [find(name), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def run(name, *arguments, **options):
    done = attempt(name, *arguments, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextmanager
def server(name, *arguments, log):
    with log.open("w") as stream:
        process = subprocess.Popen([find(name), *arguments], stdout=stream, stderr=stream)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def template(values, release="test"):
    arguments = ["template", release, CHART, "--namespace=butfor", "--kube-version=1.34.0"]
    quiet = os.environ | {"KUBECONFIG": os.devnull}
    return attempt("helm", *arguments, "--values=-", input=json.dumps(values), env=quiet)


def render(values, release="test"):
    done = template(values, release)
    assert done.returncode == 0, done.stderr
    return list(filter(None, yaml.safe_load_all(done.stdout)))


def by_component(objects, kind):
    return {
        found["metadata"]["labels"].get("app.kubernetes.io/component"): found["spec"]
        for found in objects
        if found["kind"] == kind
    }
