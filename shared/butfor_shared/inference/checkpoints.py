"""A pretrained model's files, from the model hub or from the user's own folder."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten
from typing import Any

import orjson
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from tokenizers import Tokenizer

from butfor_shared.errors import BadInput

log = logging.getLogger("butfor")

FOLDER_VARIABLE = "BUTFOR_WEIGHTS"
"""Names a folder with a copy of each model under OWNER/NAME. The hub is then never asked."""


@dataclass(frozen=True)
class Checkpoint:
    """Every method may block on a download, and raises BadInput with the remedy if that fails."""

    name: str
    revision: str
    """A commit's full hash. Heads fit one set of weights, and a cached commit needs no network."""

    def config(self) -> dict[str, Any]:
        config: dict[str, Any] = orjson.loads(self.file("config.json").read_bytes())
        return config

    def tokenizer(self) -> Tokenizer:
        """A new one, which neither pads nor truncates."""
        tokenizer = Tokenizer.from_file(str(self.file("tokenizer.json")))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    def file(self, name: str) -> Path:
        if folder := os.environ.get(FOLDER_VARIABLE):
            path = Path(folder, self.name, name)
            if not path.is_file():
                raise BadInput(f"{path} is missing. To fetch it, run: {self._command(folder)}")
            return path
        cached = try_to_load_from_cache(self.name, name, revision=self.revision)
        return Path(cached) if isinstance(cached, str) else self._download(name)

    def _download(self, name: str) -> Path:
        log.info("Downloading %s of %s, once", name, self.name)
        try:
            return Path(hf_hub_download(self.name, name, revision=self.revision))
        except Exception as error:  # The hub's client and its HTTP library share no kind of error.
            reason = shorten(str(error), 300)
            raise BadInput(
                f"{self.name} can't be downloaded from the model hub: {reason}",
                f"To work offline, run this where the hub can be reached: {self._command('DIR')}",
                f"Then copy DIR to this machine, and set {FOLDER_VARIABLE}=DIR.",
            ) from None

    def _command(self, folder: str) -> str:
        return (
            f"hf download {self.name} config.json model.safetensors tokenizer.json "
            f"--revision {self.revision} --local-dir {Path(folder, self.name)}"
        )
