"""Fit the encoder's shipped weights: python -m training.encoder.fit --data DIR"""

import random
from argparse import ArgumentParser
from pathlib import Path
from zlib import crc32

import numpy as np
import torch
from safetensors.numpy import save_file

from butfor_services.pair_finder.encoder.folds import DEVELOPMENT, DIRECT, HELD_OUT
from butfor_services.pair_finder.encoder.heads import (
    HEADS_BY_NAME,
    WEIGHTS,
    Head,
    Scorers,
    load_heads,
    load_weights,
)
from butfor_services.pair_finder.encoder.mentions import Array
from training.encoder.calibrate import calibrate
from training.encoder.examples import Report
from training.encoder.features import CACHE, FeatureCache
from training.encoder.fit_scorer import Fitter
from training.encoder.scorer import Scorer, export
from training.encoder.sources import Sources, without

FOLDS = list(HELD_OUT)
MEMBERS = range(len(FOLDS) - 1)
"""A head averages one scorer from each member. Each member leaves out a fifth of the reports."""
# Each head's score keeps a share of the other outputs, which steadies it.
CORPUS_BLEND, DIRECT_BLEND = (0.6, 0.15, 0.25), (0.25, 0.5, 0.25)
CREDIT = (
    "Fitted on EventStoryLine 0.9 (Caselli and Vossen 2017, CC BY 3.0), the Causal News Corpus "
    "(Tan et al., CC0) and butfor's model-labelled texts."
)


def left_out_by(member: int) -> list[tuple[str, str]]:
    """One round of a round robin: over all members, each two folds are left out together once.

    A scorer that never saw two folds' topics serves both, and each calibrates it for the other.
    """
    count = len(MEMBERS)
    others = [(FOLDS[(member + i) % count], FOLDS[(member - i) % count]) for i in (1, 2)]
    return [(FOLDS[member], FOLDS[-1]), *others]


def other_fold(member: int, fold: str) -> str:
    """The one that the member leaves out together with `fold`."""
    (pair,) = (set(pair) for pair in left_out_by(member) if fold in pair)
    (other,) = pair - {fold}
    return other


def member_without(passage: Report) -> int:
    """Passages of one report are left out together."""
    return crc32(passage.marked.title.encode()) % len(MEMBERS)


def scorer_name(*left_out: str) -> str:
    return "+".join(sorted(left_out))


def fit_corpus_heads(sources: Sources, folder: Path) -> dict[str, Head]:
    save(sources.standard(), folder, "standard")
    for member in MEMBERS:
        fitter = fitter_for(member, sources, folder)
        started = fitter.on_written()
        for pair in left_out_by(member):
            scorer = fitter.on_corpus(started, without(sources.corpus, pair))
            save_scorer(scorer, folder, scorer_name(*pair))
    scorers, heads = Scorers(folder), {}
    for fold in FOLDS:
        others = {scorer_name(fold, other): other for other in FOLDS if other != fold}
        unseen = [
            (scorers.logits((name,), example.mentions), example)
            for name, other in others.items()
            for example in sources.corpus
            if example.group in HELD_OUT[other]
        ]
        head = Head(scorers=tuple(others), blend=CORPUS_BLEND)
        heads[fold] = calibrate(head, unseen, by_distance=False)
    return heads


def fit_direct_scorers(sources: Sources, folder: Path) -> None:
    """They go on from those that never saw the development topics, and don't see them either."""
    for member in MEMBERS:
        left_out = DEVELOPMENT, other_fold(member, DEVELOPMENT)
        started = load_scorer(folder, scorer_name(*left_out))
        fitter = fitter_for(member, sources, folder)
        corpus = without(sources.corpus + sources.marked_corpus, left_out)
        passages = [each for each in sources.passages if member_without(each) != member]
        scorer = fitter.on_direct_links(started, corpus, passages)
        save_scorer(scorer, folder, f"{DIRECT}-{member + 1}")


def fit_direct_head(sources: Sources, folder: Path) -> Head:
    """The written reports are short, so it takes people's links to show what distance means."""
    scorers, unseen = Scorers(folder), []
    names = tuple(f"{DIRECT}-{member + 1}" for member in MEMBERS)
    for member, name in enumerate(names):
        topics = HELD_OUT[other_fold(member, DEVELOPMENT)]
        examples = [e for e in sources.marked_corpus if e.group in topics and e.causes.any()]
        passages = [each for each in sources.passages if member_without(each) == member]
        for report in sources.reports[member :: len(MEMBERS)] + passages:
            examples += [report.direct(report.every_row()), report.direct(report.first_rows())]
        unseen += [(scorers.logits((name,), example.mentions), example) for example in examples]
    return calibrate(Head(scorers=names, blend=DIRECT_BLEND), unseen, by_distance=True)


def fitter_for(member: int, sources: Sources, folder: Path) -> Fitter:
    random.seed(member)
    torch.manual_seed(member)
    reports = [each for i, each in enumerate(sources.reports) if i % len(MEMBERS) != member]
    return Fitter(sources.news, reports, sources.sentences, load_weights(folder, "standard"))


def load_scorer(folder: Path, name: str) -> Scorer:
    scorer, weights = Scorer(), load_weights(folder, name)
    scorer.load_state_dict({key: torch.from_numpy(value) for key, value in weights.items()})
    return scorer.eval().requires_grad_(False)


def save_scorer(scorer: Scorer, folder: Path, name: str) -> None:
    save({key: value.numpy() for key, value in scorer.state_dict().items()}, folder, name)


def save(weights: dict[str, Array], folder: Path, name: str) -> None:
    halves = {key: value.astype(np.float16) for key, value in weights.items()}
    save_file(halves, folder / f"{name}.safetensors", metadata={"credit": CREDIT})
    print(f"wrote {name}", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/encoder.md")
    parser.add_argument("--cache", type=Path, default=CACHE, help="for the backbone's features")
    parser.add_argument("--weights", type=Path, default=WEIGHTS, help="where to write them")
    parser.add_argument("--direct", action="store_true", help="keep the corpus's heads as they are")
    arguments = parser.parse_args()
    torch.set_num_threads(1)  # The products are too small to share.
    folder = arguments.weights
    folder.mkdir(parents=True, exist_ok=True)
    export(folder / "scorer.onnx")
    sources = Sources.read(arguments.data, FeatureCache(arguments.cache))
    heads = load_heads(folder) if arguments.direct else fit_corpus_heads(sources, folder)
    fit_direct_scorers(sources, folder)
    heads[DIRECT] = fit_direct_head(sources, folder)
    (folder / "heads.json").write_bytes(HEADS_BY_NAME.dump_json(heads, indent=2) + b"\n")


if __name__ == "__main__":
    main()
