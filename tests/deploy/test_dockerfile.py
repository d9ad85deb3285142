"""Follows the Dockerfile's install steps in a folder, as no container engine is needed for them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, documents, read_lines, write_lines

# The local target downloads gigabytes, so it is installed only on request.
TARGET = os.environ.get("IMAGE_TARGET", "slim")


def steps_of(stage):
    text = re.sub(r"(?m)^#.*\n|\\\n", "", (ROOT / "deploy/Dockerfile").read_text())
    found = re.search(rf"FROM (\S+) AS {stage}\n(.*?)(?=\nFROM |\Z)", text, re.S)
    own = [line.split(" ", 1) for line in found[2].splitlines() if line]
    return own if ":" in found[1] else steps_of(found[1]) + own


@pytest.mark.parametrize("target", ["slim", "local"])
def test_an_image_runs_as_a_numbered_user_other_than_root(target):
    assert [user for step, user in steps_of(target) if step == "USER"] == ["10001:10001"]


def test_the_install_steps_give_a_working_command(tmp_path, provider):
    if not (ROOT / "constraints.txt").exists():
        pytest.skip("needs constraints.txt")
    source, venv = tmp_path / "src", tmp_path / "opt"
    source.mkdir()
    clean = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    clean |= {"PATH": f"{venv}/bin:/usr/bin:/bin", "PIP_COMPILE": "0"}
    sent = (ROOT / ".dockerignore").read_text().split()
    for step, arguments in steps_of(f"install-{TARGET}")[len(steps_of("base")) :]:
        if step == "COPY":
            *names, target = arguments.split()
            for name in names:
                assert f"!{name}" in sent
                copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
                copy(ROOT / name, source / target)
        elif step == "RUN":
            command = arguments.replace("/opt/butfor", str(venv))
            command = re.sub("^python ", f"{Path(sys.executable).resolve()} ", command)
            subprocess.run(command, shell=True, check=True, cwd=source, env=clean)
    shutil.rmtree(source)

    command = ["butfor", "identify", write_lines("in.jsonl", documents(2)), "--out", "run"]
    subprocess.run([*command, "--model", "openai/m", "--method", "direct"], check=True, env=clean)
    assert [v["status"] for v in read_lines("run/verdicts.jsonl")] == ["decided"] * 2
    assert Path("run/report.html").exists()
    Path("report.txt").write_text("The site went down because the disk filled up.")
    subprocess.run(
        ["butfor", "identify", "report.txt", "in.jsonl", "--out", "keyless"], check=True, env=clean
    )
    assert len(read_lines("keyless/graphs.jsonl")) == 3
    subprocess.run([venv / "bin/python", "-c", "import butfor.serving"], check=True, env=clean)
    heavy = [venv / "bin/python", "-c", "import torch, transformers"]
    assert (subprocess.run(heavy, env=clean).returncode == 0) == (TARGET == "local")
    shutil.rmtree(venv)
