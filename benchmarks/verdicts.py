"""Accuracy on EventStoryLine, folded by topic: the encoder alone, and with a small LLM."""

import os
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import fmean

import butfor
from butfor.run.calibrations import calibrate_run
from butfor_services.dataset_producer.eventstoryline import read_corpus
from butfor_services.pair_finder.encoder.folds import DEVELOPMENT, HELD_OUT
from butfor_services.pair_finder.scoring import load_encoder
from butfor_shared.suites import STRUCTURE
from training.measures import accuracy_and_bias

MODEL = "hf/google/flan-t5-base"
METHODS = ["encoder", "calibrated"]


def read_each_document_once():
    encoder = load_encoder()
    read = cache(encoder.read)
    encoder.read = lambda text, spans, topic: read(text, tuple(spans), topic)


def overall(result, task, method):
    rows = result.metrics.pairs
    return next(row for row in rows if (row.task, row.method, row.subset) == (task, method, "all"))


def budgets(data):
    development = [
        article.model_dump()
        for article in read_corpus(data)
        if article.group in HELD_OUT[DEVELOPMENT]
    ]
    for budget in (0, 20, 40, 80):
        result = butfor.identify(development, model=MODEL, budget=budget, out="run")
        asked = sum(bool(verdict.answers) for verdict in result.verdicts)
        f1 = overall(result, "identify", "calibrated").f1.value
        said = [(v.label if v.answers else v.causal, v.label) for v in result.verdicts]
        best = 200 * said.count((True, True)) / sum(map(sum, said))
        figures = f"F1 {f1:.1f}, {asked} pairs asked about; {best:.1f} if all those were right"
        yield f"Topics 37 and 41, budget {budget}", figures

    for gain in calibrate_run(result.folder)[1]:
        yield f"`butfor calibrate` on that run: {gain.name}", f"F1 {gain.f1:.1f}, OA {gain.oa:.1f}"


def corpus():
    row = overall(butfor.audit("eventstoryline", method="encoder"), "eventstoryline", "encoder")
    figures = f"F1 {row.f1.value:.1f}, ECE {row.calibration_error:.3f}"
    yield "All pairs, `encoder`", f"{figures}, direction of those found {row.direction.value:.1f}"


def suites():
    results, elsewhere = [], defaultdict(list)
    for seed in range(3):
        results.append(butfor.audit("structure", model=MODEL, method=METHODS, seed=seed, out="run"))
        for v in results[-1].verdicts:
            if v.method == "encoder" and v.group not in HELD_OUT[DEVELOPMENT]:
                elsewhere[v.task, v.slices[v.task], seed].append((v.causal, v.label))
    for task in STRUCTURE:
        for method in METHODS:
            rows = [overall(result, task, method) for result in results]
            oa, cbi = fmean(row.oa.value for row in rows), fmean(row.cbi.value for row in rows)
            yield f"{task}, `{method}`, mean of three seeds", f"OA {oa:.1f}, CBI {cbi:.1f}"
        cells = [accuracy_and_bias(said) for key, said in elsewhere.items() if key[0] == task]
        oa, cbi = fmean(oa for oa, _ in cells), fmean(abs(cbi) for _, cbi in cells)
        yield f"{task}, `encoder`, without topics 37 and 41", f"OA {oa:.1f}, CBI {cbi:.1f}"


def run():
    read_each_document_once()
    yield from budgets(Path(os.environ["BUTFOR_DATA"]))
    yield from corpus()
    yield from suites()
