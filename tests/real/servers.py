"""Starts real model servers on loopback, with the smallest chat model."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from urllib.request import urlopen

import pytest

from tests.support import DECODER, ROOT, free_port, wait_until

PATH = os.pathsep.join([*map(str, ROOT.glob(".tools/*/bin")), os.environ["PATH"]])
TEMPLATE = '''TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
'''


def program(name):
    return shutil.which(name, path=PATH) or pytest.skip(f"needs {name}: run `make servers`")


@contextmanager
def running(command, url, **options):
    def is_up():
        assert process.poll() is None, f"{command[0]} has exited"
        try:
            with urlopen(url):
                return True
        except OSError:
            return False

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), **quiet, **options) as process:
        try:
            wait_until(is_up, 120)
            yield
        finally:
            process.terminate()


@contextmanager
def ollama(folder):
    """Gives its address, and the GGUF file that it made of the model."""
    from huggingface_hub import snapshot_download

    binary, address = program("ollama"), f"127.0.0.1:{free_port()}"
    source = snapshot_download(
        DECODER, allow_patterns=["*.json", "model.safetensors"], ignore_patterns="*/*"
    )
    shutil.copytree(source, folder / "smol")
    (folder / "Modelfile").write_text(f"FROM ./smol\n{TEMPLATE}")
    environment = os.environ | {"HOME": str(folder), "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1"}
    with running([binary, "serve"], f"http://{address}", env=environment):
        subprocess.run(
            [binary, "create", "smol"], cwd=folder, env=environment, check=True, capture_output=True
        )
        blobs = (folder / ".ollama/models/blobs").iterdir()
        yield address, next(blob for blob in blobs if _is_gguf(blob))


@contextmanager
def llama_server(weights):
    port = free_port()
    command = [program("llama-server"), "-m", weights, "--host", "127.0.0.1", "--port", port]
    command += ["--threads", 1, "--chat-template", "chatml", "--offline"]
    with running(command, f"http://127.0.0.1:{port}/health"):
        yield f"127.0.0.1:{port}"


def _is_gguf(path):
    with path.open("rb") as file:
        return file.read(4) == b"GGUF"
