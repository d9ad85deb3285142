"""What a shared passage saves over the paper's separate calls, in-process and on llama-server."""

import os
import re
import shutil
import time
from pathlib import Path
from statistics import median

import torch

import butfor
from benchmarks.tools import Missing, size
from butfor.run.folder import RunFolder
from butfor_services.dataset_producer.inputs import read_documents
from butfor_services.model_gateway.adapters.hf.loading import load
from tests.real.servers import PATH, llama_server, ollama
from tests.support import DECODER, ROOT, document

EVENTS, SERVER_EVENTS, SEPARATE_PAIRS, ROUNDS = size((12, 6, 2, 5), (3, 2, 1, 1))


def passage(engine):
    """The first 500 tokens of the example reports, with past-tense verbs as its events."""
    reports = "\n\n".join(report.text for report in read_documents([ROOT / "examples/reports"]))
    text = engine.tokenizer.decode(engine.tokenizer.encode(reports)[:500])
    verbs = list(dict.fromkeys(re.findall(r"\b[a-z]{3,}ed\b", text)))[:EVENTS]
    return document("d", text, verbs)


def asked(result):
    with RunFolder.open(result.folder) as folder:
        for verdict in result.verdicts:
            yield [
                (folder.store.wording(a.reply), folder.store.calls(a.reply))
                for a in verdict.answers
            ]


def gain(engine, record, out):
    with torch.inference_mode():
        engine.next_logits([(1, 2, 3)])  # This drops the last round's passage from the cache.
    started = time.monotonic()
    result = butfor.identify(record, model=f"hf/{DECODER}", method="two-way", out=out)
    ours, pairs = (time.monotonic() - started) / len(result.verdicts), list(asked(result))

    started = time.monotonic()
    for wording, _ in (question for pair in pairs[:SEPARATE_PAIRS] for question in pair[:2]):
        prompt = torch.tensor([engine.encode(wording)])
        for _ in range(5):
            engine.model.generate(prompt, max_new_tokens=2, do_sample=True, temperature=0.7)
    return (time.monotonic() - started) / SEPARATE_PAIRS / ours, pairs


def run():
    engine = load(DECODER, None)
    record = passage(engine)
    rounds = [gain(engine, record, f"run-{number}") for number in range(ROUNDS)]
    gains, pairs = [ratio for ratio, _ in rounds], rounds[0][1]
    spread = f"{median(gains):.0f}x faster ({min(gains):.0f} to {max(gains):.0f})"
    yield f"Time per pair in-process, {len(pairs)} pairs", spread

    errors, yes = [], engine.tokenizer.encode("Yes")[0]
    for wording, (call,) in (question for pair in pairs[::20] for question in pair):
        with torch.inference_mode():
            plain = engine.unshared_logits([engine.encode(wording)]).softmax(-1)[0, yes].item()
        errors.append(min(abs(plain - torch.e**logprob) for logprob in call.first_token["yes"]))
    yield "Largest difference from an uncached probability", f"{max(errors):.0e}"

    yield on_llama_server(record | {"events": record["events"][:SERVER_EVENTS]})


def on_llama_server(record):
    if not all(shutil.which(name, path=PATH) for name in ("ollama", "llama-server")):
        raise Missing("Ollama and llama-server for its last row; run `make servers`")
    Path("ollama").mkdir()
    with ollama(Path("ollama").resolve()) as (_, weights):
        shutil.copy(weights, "smol.gguf")
    with llama_server(Path("smol.gguf").resolve()) as address:
        os.environ["LLAMACPP_BASE_URL"] = f"http://{address}/v1"
        result = butfor.identify(record, model="llamacpp/smol", method="two-way", max_tokens=8)
    sent = sum(5 * calls[0].usage.input for pair in asked(result) for _, calls in pair[:2])
    tokens = result.metrics.models[0].tokens
    share = f"1/{sent / (tokens.input - tokens.cached):.0f}"
    return f"Prompt tokens that llama-server processes, {len(result.verdicts)} pairs", share
