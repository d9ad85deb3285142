"""Inspect at its fastest settings, keeping its log. Arguments: URL, a JSON Lines file."""

import json
import sys
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.scorer import match

lines = Path(sys.argv[2]).read_text().splitlines()
samples = [Sample(input=json.loads(line)["text"], target="Yes") for line in lines]
(log,) = inspect_ai.eval(
    inspect_ai.Task(dataset=samples, scorer=match()),
    model="openai/m",
    model_base_url=f"{sys.argv[1]}/v1",
    model_args={"responses_api": False},
    display="none",
    max_connections=256,
    ctl_server=False,
    log_realtime=False,
)
assert log.status == "success", log.error
