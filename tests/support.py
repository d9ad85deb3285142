"""What many tests use."""

import json
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
BUTFOR = [sys.executable, "-m", "butfor"]
DECODER = "HuggingFaceTB/SmolLM2-135M-Instruct"
SEQ2SEQ = "google/flan-t5-small"


def document(name="d1", text="The storm cut the power.", words=("storm", "cut"), **fields):
    events = [
        {"id": f"e{number}", "start": text.index(word), "end": text.index(word) + len(word)}
        for number, word in enumerate(words, start=1)
    ]
    return {"id": name, "text": text, "events": events, **fields}


def documents(count, events=2):
    """Documents whose prompts all differ."""
    words = [f"step{number:03}" for number in range(events)]
    return [document(f"d{n}", f"Report {n}: {', then '.join(words)}.", words) for n in range(count)]


def labelled(name, causal, **fields):
    pairs = [{"a": "e1", "b": "e2", "causal": causal}]
    return document(name, f"Report {name}: the storm cut the power.", pairs=pairs, **fields)


def write_lines(path, records):
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))
    return str(path)


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def cli(*arguments, **options):
    command = [*BUTFOR, *map(str, arguments)]
    options.setdefault("timeout", 300)
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def start(*arguments):
    """A child inherits an ignored signal, as in the background or under nohup, but no handler."""
    heeded = (signal.SIGINT, signal.SIGHUP)
    before = {each: signal.signal(each, signal.default_int_handler) for each in heeded}
    try:
        return subprocess.Popen([*BUTFOR, *arguments], stdout=subprocess.DEVNULL)
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.02)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
