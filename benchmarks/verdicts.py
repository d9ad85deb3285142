"""Accuracy on given events, on EventStoryLine, folded by topic."""

from collections import defaultdict
from functools import cache
from statistics import fmean

import numpy as np

import butfor
from benchmarks.tools import data_folder, size
from butfor.run.calibrations import calibrate_run
from butfor_services.dataset_producer import structure
from butfor_services.dataset_producer.eventstoryline import read_corpus
from butfor_services.pair_finder.encoder.backbone import Backbone
from butfor_services.pair_finder.encoder.folds import DEVELOPMENT, HELD_OUT
from butfor_shared.accuracy import causal_bias_index, count, f1, overall_accuracy
from butfor_shared.messages import Text

MODEL = "hf/google/flan-t5-base"
SEEDS = range(size(3, 1))
LIMIT = size(None, 6)
"""Of a suite's pairs, or its documents."""
BUDGETS = size((0, 20, 40, 80), (2,))
DEVELOPMENT_TOPICS = HELD_OUT[DEVELOPMENT]


def read_each_document_once():
    read = cache(Backbone.read)
    Backbone.read = lambda backbone, text, spans: read(backbone, text, tuple(spans))


def as_input(documents):
    return [document.model_dump(include=set(Text.model_fields)) for document in documents]


def overall(result, task, method):
    rows = result.metrics.pairs
    return next(row for row in rows if (row.task, row.method, row.subset) == (task, method, "all"))


def figures(runs, task):
    """OA and CBI, as means over the subsets of each run's verdicts."""
    subsets = defaultdict(list)
    for run, verdicts in enumerate(runs):
        for verdict in verdicts:
            subsets[run, verdict.slices[task]].append((verdict.label, verdict.causal))
    cells = np.array([count(*zip(*pairs, strict=True)) for pairs in subsets.values()])
    bias = causal_bias_index(cells)
    return (
        f"OA {fmean(overall_accuracy(cells)):.1f}, CBI {fmean(abs(bias)):.1f} "
        f"(signed {fmean(bias):+.1f})"
    )


def suites(corpus):
    for task in structure.PARTS:
        runs = [
            butfor.audit(task, method="encoder", seed=seed, limit=LIMIT).verdicts for seed in SEEDS
        ]
        yield f"{task}, as the suite runs it", figures(runs, task)
        elsewhere = [[v for v in run if v.group not in DEVELOPMENT_TOPICS] for run in runs]
        yield f"{task}, without topics 37 and 41", figures(elsewhere, task)
        pairs = as_input(structure.draw(task, corpus, seed=0))
        untold = butfor.identify(pairs, method="encoder", held_out=True, limit=LIMIT).verdicts
        yield f"{task}, with no base rate", figures([untold], task)


def all_pairs(development):
    result = butfor.audit("eventstoryline", method="encoder", limit=size(None, 300))
    row = overall(result, "eventstoryline", "encoder")
    direction = f"direction of those found {row.direction.value:.1f}"
    yield "All pairs", f"F1 {row.f1.value:.1f}, ECE {row.calibration_error:.3f}, {direction}"
    for name, held_out in {"with --held-out": True, "with default settings": False}.items():
        result = butfor.identify(development, method="encoder", held_out=held_out)
        yield (
            f"Topics 37 and 41, {name}",
            f"F1 {overall(result, 'identify', 'encoder').f1.value:.1f}",
        )


def budgets(development):
    for budget in BUDGETS:
        result = butfor.identify(development, model=MODEL, budget=budget, held_out=True, out="run")
        asked = sum(bool(verdict.answers) for verdict in result.verdicts)
        reached = overall(result, "identify", "calibrated").f1.value
        labels = [verdict.label for verdict in result.verdicts]
        best = f1(count(labels, [v.label if v.answers else v.causal for v in result.verdicts]))
        found = f"F1 {reached:.1f}, {asked} pairs asked about; {best:.1f} if all those were right"
        yield f"Topics 37 and 41, budget {budget}", found

    for gain in calibrate_run(result.folder)[1]:
        yield f"`butfor calibrate` on that run: {gain.name}", f"F1 {gain.f1:.1f}, OA {gain.oa:.1f}"


def run():
    read_each_document_once()
    corpus = read_corpus(data_folder("eventstoryline"))
    development = as_input(article for article in corpus if article.group in DEVELOPMENT_TOPICS)
    development = development[:: size(1, 7)]
    yield from suites(corpus)
    yield from all_pairs(development)
    yield from budgets(development)
