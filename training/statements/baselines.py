"""What butfor is compared with. Each gives the quote of every report's first root cause."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from training.statements.trials import Trial

ANSWERER = "deepset/roberta-base-squad2"
QUESTION = "What was the root cause of the incident?"
LONGEST_ANSWER = 50
"""In tokens."""


def question_answering(trials: Sequence[Trial]) -> list[str | None]:
    """Its best span in any window. It never declines, which is best on reports with a cause."""
    tokenizer = AutoTokenizer.from_pretrained(ANSWERER)
    model = AutoModelForQuestionAnswering.from_pretrained(ANSWERER, dtype=torch.bfloat16)

    def answer(text: str) -> str:
        windows = tokenizer(
            QUESTION,
            text,
            truncation="only_second",
            max_length=384,
            stride=64,
            return_overflowing_tokens=True,
        )
        spans = []
        for window in windows.encodings:
            with torch.inference_mode():
                output = model(torch.tensor([window.ids]))
            outside = torch.tensor([part != 1 for part in window.sequence_ids])
            starts, ends = (
                odds[0].float().masked_fill(outside, -1e4).exp()
                for odds in (output.start_logits, output.end_logits)
            )
            odds = (starts[:, None] * ends).triu().tril(LONGEST_ANSWER)
            first, last = divmod(int(odds.argmax()), len(odds))
            spans.append((odds.max(), text[window.offsets[first][0] : window.offsets[last][1]]))
        return max(spans)[1]

    return [answer(" ".join(trial.text.split())) for trial in trials]


def earlier_release(trials: Sequence[Trial], release: dict[str, str]) -> list[str | None]:
    """`release` holds the variables with which `python -m butfor` is that release."""
    lines = [json.dumps({"id": str(n), "text": trial.text}) for n, trial in enumerate(trials)]
    with TemporaryDirectory() as folder:
        Path(folder, "reports.jsonl").write_text("\n".join(lines))
        command = [sys.executable, "-m", "butfor", "identify", "reports.jsonl", "--out", "run"]
        environment = os.environ | release
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        graphs = map(json.loads, Path(folder, "run/graphs.jsonl").read_text().splitlines())
    return [
        next((e["label"] for e in graph["events"] if e["id"] in graph["root_causes"][:1]), None)
        for graph in graphs
    ]
