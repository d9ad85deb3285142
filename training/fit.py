"""Fit the encoder's shipped weights: python -m training.fit --data DIR"""

import random
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import save_file
from torch import nn

from butfor_services.pair_finder.encoder.folds import HELD_OUT
from butfor_services.pair_finder.encoder.heads import WEIGHTS, Heads
from butfor_services.pair_finder.encoder.scorer import Output, Scorer
from butfor_services.pair_finder.encoder.tagger import news_events
from training.calibrate import calibrate
from training.causal_news import Sentence, read_sentences
from training.examples import Example, corpus_examples, written_examples
from training.features import CACHE, FeatureCache
from training.fit_fault import Blamed, fit_fault, read_postmortems
from training.fit_scorer import finish_scorer, start_scorer
from training.fit_tagger import fit_tagger

SETS = list(HELD_OUT)
MEMBERS = len(SETS) - 1
CREDIT = (
    "Fitted on EventStoryLine 0.9 (Caselli and Vossen 2017, CC BY 3.0), the Causal News Corpus "
    "(Tan et al., CC0) and butfor's model-labelled texts."
)
Scorers = dict[tuple[str, str], Scorer]


class Texts(NamedTuple):
    corpus: list[Example]
    news: list[Example]
    reports: list[Example]
    tagger: list[Example]
    postmortems: list[Blamed]
    sentences: list[Sentence]

    def corpus_without(self, *sets: str) -> list[Example]:
        return [e for e in self.corpus if not any(e.group in HELD_OUT[name] for name in sets)]


@cache
def load(data: Path, folder: Path) -> Texts:
    """Each process loads them once."""
    features = FeatureCache(folder)
    written = (written_examples(name, features) for name in ("news", "train", "tagger"))
    texts = Texts(corpus_examples(data, features), *written, read_postmortems(features), [])

    @cache
    def tagger() -> Heads:
        heads = new_heads(texts, 0)
        fit_tagger(heads, [], texts.news)
        return heads

    sentences = read_sentences(
        data, features, lambda window: news_events(window.words, tagger().tag(window.vectors))
    )
    return texts._replace(sentences=sentences)


def left_out_by(member: int) -> list[tuple[str, str]]:
    """One round of a round robin: over all members, each two sets are left out together once.

    A scorer that never saw two sets' topics serves both, and each calibrates it for the other.
    """
    others = [(SETS[(member + i) % MEMBERS], SETS[(member - i) % MEMBERS]) for i in (1, 2)]
    return [(SETS[member], SETS[-1]), *others]


def new_heads(texts: Texts, seed: int) -> Heads:
    random.seed(seed)
    torch.manual_seed(seed)
    heads = Heads()
    vectors = torch.cat([e.features.mentions.vectors for e in texts.news + texts.reports]).float()
    heads.mean, heads.deviation = vectors.mean(0), vectors.std(0)
    return heads


def fit_member(data: Path, folder: Path, member: int) -> Scorers:
    """It also leaves out a fifth of the reports, on which it is calibrated."""
    texts = load(data, folder)
    heads = new_heads(texts, member)
    written = texts.news + [e for i, e in enumerate(texts.reports) if i % MEMBERS != member]
    started, scorers = start_scorer(heads, written, texts.sentences), {}
    for pair in left_out_by(member):
        # An article with no links at all is one whose links were never marked.
        corpus = [example for example in texts.corpus_without(*pair) if example.causes.any()]
        scorers[pair] = finish_scorer(started, heads, corpus, written, texts.sentences)
    print(f"fitted member {member}", flush=True)
    return scorers


def fit_set(data: Path, folder: Path, members: list[Scorers], out: Path, name: str) -> None:
    texts = load(data, folder)
    heads, news, reports = new_heads(texts, 0), [], []
    # The tagger's own texts are few and hold its hardest cases, so each counts three times.
    fit_tagger(heads, texts.news, texts.corpus_without(name) + texts.reports + 3 * texts.tagger)
    fit_fault(heads, texts.postmortems)
    chosen = [next(entry for entry in scorers.items() if name in entry[0]) for scorers in members]
    for member, (pair, scorer) in enumerate(chosen):
        (other,) = set(pair) - {name}
        news += [(scorer, e) for e in texts.corpus if e.group in HELD_OUT[other]]
        reports += [(scorer, example) for example in texts.reports[member::MEMBERS]]
    calibrate(heads, Output.NEWS, news)
    calibrate(heads, Output.REPORT, reports)
    save(heads, out, name)
    print(f"wrote {name}", flush=True)


def save(network: nn.Module, folder: Path, name: str) -> None:
    state = {key: value.half() for key, value in network.state_dict().items()}
    save_file(state, folder / f"{name}.safetensors", metadata={"credit": CREDIT})


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="holds eventstoryline/ and causal-news/"
    )
    parser.add_argument("--cache", type=Path, default=CACHE, help="for the backbone's features")
    parser.add_argument("--weights", type=Path, default=WEIGHTS, help="where to write them")
    parser.add_argument("--jobs", type=int, default=2, help="processes, of about 3 GB each")
    arguments = parser.parse_args()
    source = arguments.data, arguments.cache
    arguments.weights.mkdir(parents=True, exist_ok=True)
    load(*source)  # This fills the cache, before several processes look for the same features.
    with ProcessPoolExecutor(
        arguments.jobs, get_context("spawn"), torch.set_num_threads, (1,)
    ) as pool:
        members = list(pool.map(partial(fit_member, *source), range(MEMBERS)))
        for pair, scorer in (entry for scorers in members for entry in scorers.items()):
            save(scorer, arguments.weights, "+".join(sorted(pair)))
        list(pool.map(partial(fit_set, *source, members, arguments.weights), SETS))


if __name__ == "__main__":
    main()
