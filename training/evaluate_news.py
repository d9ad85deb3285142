"""Measure the encoder on EventStoryLine, by topic: python -m training.evaluate_news --data DIR"""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

from butfor_services.dataset_producer import structure
from butfor_services.dataset_producer.eventstoryline import Article, read_corpus
from butfor_services.metrics.bias import calibration_error
from butfor_services.pair_finder.encoder import Mention, Reading
from butfor_services.pair_finder.encoder.folds import DEVELOPMENT, HELD_OUT, weights_for
from butfor_services.pair_finder.encoder.heads import WEIGHTS, Heads
from butfor_services.pair_finder.encoder.scorer import Output
from butfor_services.pair_finder.encoder.tagger import news_events
from butfor_services.pair_finder.encoder.text import count_words
from butfor_shared.messages import Pair
from training.features import CACHE, FeatureCache, Features
from training.measures import accuracy_and_bias, f1, verdict_f1

SEEDS = (0, 1, 2)


class Scored(NamedTuple):
    pair: Pair
    probability: float
    causal: bool
    causal_if_balanced: bool
    cause: str


def score(article: Article, features: Features, heads: Heads) -> list[Scored]:
    events, pairs = article.events or (), article.pairs or ()
    mentions = [Mention((e.start, e.end), (e.start, e.end), factual=1) for e in events]
    rows, length = list(range(len(events))), count_words(article.text)
    reading = Reading(mentions, rows, features.mentions, length, heads, Output.NEWS)
    index = {event.id: place for place, event in enumerate(events)}
    asked = [(index[pair.a], index[pair.b]) for pair in pairs]
    scores = zip(pairs, reading.score(asked), reading.balanced(asked).sum(axis=1), strict=True)
    return [
        Scored(
            pair, ab + ba, ab + ba > reading.threshold, half > 0.5, pair.a if ab > ba else pair.b
        )
        for pair, (ab, ba), half in scores
    ]


def count_events(article: Article, features: Features, heads: Heads) -> list[int]:
    """Exact, overlapping (one to one), found and marked spans, in sentences with any marked."""
    found = news_events(features.words, heads.tag(features.vectors))
    gold = [(event.start, event.end) for event in article.events or ()]
    unmatched = list(found)
    for start, end in gold:
        if match := next((span for span in unmatched if span[0] < end and start < span[1]), None):
            unmatched.remove(match)
    return [len(set(found) & set(gold)), len(found) - len(unmatched), len(found), len(gold)]


def report_pairs(scored: Sequence[Scored]) -> None:
    labels = np.array([bool(s.pair.causal) for s in scored])
    verdicts = np.array([s.causal for s in scored])
    probabilities = np.array([s.probability for s in scored])
    near = np.array(["same-sentence" in s.pair.slices.values() for s in scored])
    for name, rows in {"all pairs": near | ~near, "same sentence": near, "across": ~near}.items():
        print(
            f"  {name:14} {verdict_f1(verdicts[rows], labels[rows])}"
            f"  AUC {roc_auc_score(labels[rows], probabilities[rows]):.3f}"
            f"  ECE {calibration_error(probabilities[rows], labels[rows]):.3f}"
        )
    direction = np.mean([s.cause == s.pair.cause for s in scored if s.pair.cause])
    print(f"  direction      {100 * direction:.1f}%")


def report_suite(suite: str, corpus: Sequence[Article], scored: dict[str, list[Scored]]) -> None:
    verdicts = {
        (name, s.pair.a, s.pair.b): s.causal_if_balanced for name in scored for s in scored[name]
    }
    subsets = defaultdict(list)
    for seed in SEEDS:
        for document in structure.draw(suite, corpus, seed):
            for pair in document.pairs or ():
                outcome = verdicts[document.id, pair.a, pair.b], bool(pair.causal)
                subsets[pair.slices[suite], seed].append(outcome)
    accuracy, bias = np.array([accuracy_and_bias(outcomes) for outcomes in subsets.values()]).T
    print(
        f"{suite:16} OA {accuracy.mean():.1f}  CBI {np.abs(bias).mean():.1f}"
        f"  (signed {bias.mean():+.1f})"
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds eventstoryline/")
    parser.add_argument("--cache", type=Path, default=CACHE, help="for the backbone's features")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    parser.add_argument("--development", action="store_true", help="score only topics 37 and 41")
    arguments = parser.parse_args()
    corpus, cache = read_corpus(arguments.data), FeatureCache(arguments.cache)
    development = [a for a in corpus if a.group in HELD_OUT[DEVELOPMENT]]
    parts = {"topics 37 and 41": development}
    if not arguments.development:
        parts |= {"five folds": [a for a in corpus if a not in development], "all topics": corpus}

    scored, events = {}, {}
    for article in development if arguments.development else corpus:
        heads = Heads.load(weights_for(article.group), arguments.weights)
        features = cache.get(article.text, [(e.start, e.end) for e in article.events or ()])
        scored[article.id] = score(article, features, heads)
        events[article.id] = count_events(article, features, heads)
    for name, articles in parts.items():
        print(name)
        report_pairs([s for article in articles for s in scored[article.id]])
        exact, overlapping, found, gold = np.sum([events[a.id] for a in articles], axis=0)
        print(f"  events, exact  {f1(exact, found, gold)}")
        print(f"  events, loose  {f1(overlapping, found, gold)}")
    if not arguments.development:
        for suite in structure.PARTS:
            report_suite(suite, corpus, scored)


if __name__ == "__main__":
    main()
