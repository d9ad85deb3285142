"""The Causal News Corpus (Tan et al., CC0): sentences in which people marked causes and effects.

It marks stretches of text, not events, so the events in them are found by a linear probe.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from butfor_services.pair_finder.encoder.mentions import Array, Mentions
from butfor_services.pair_finder.encoder.text import split_words
from butfor_shared.sentences import Span
from training.encoder.examples import select
from training.encoder.features import FeatureCache
from training.encoder.markup import MarkedText

FILE = Path("causal-news/train_subtask2.csv")
PROBE_TEXTS = 60


class Sentence(NamedTuple):
    mentions: Mentions
    links: list[Array]  # a, b: true where a lies in a link's cause, and b in its effect


def read_sentences(path: Path, cache: FeatureCache, news: Sequence[MarkedText]) -> list[Sentence]:
    """The events are the words that `news` would have marked."""
    probe = _fit_probe(news[:: len(news) // PROBE_TEXTS], cache)
    sentences = []
    for text, links in _read_links(path).items():
        starts, words = _read_words(text, cache)
        events = np.flatnonzero(probe.predict(words.vectors.astype(np.float32)))
        at = starts[events]
        inside = [[(low <= at) & (at < high) for low, high in link] for link in links]
        pairs = [cause[:, None] & effect for cause, effect in inside]
        if found := [among for among in pairs if among.any()]:
            sentences.append(Sentence(select(words, events), found))
    return sentences


def _fit_probe(texts: Sequence[MarkedText], cache: FeatureCache) -> Pipeline:
    vectors, labels = [], []
    for marked in texts:
        starts, words = _read_words(marked.text, cache)
        vectors.append(words.vectors.astype(np.float32))
        labels.append(np.isin(starts, [mark.head[0] for mark in marked.marks]))
    probe = make_pipeline(StandardScaler(), LogisticRegression(C=0.01))
    return probe.fit(np.concatenate(vectors), np.concatenate(labels))


def _read_words(text: str, cache: FeatureCache) -> tuple[Array, Mentions]:
    """Where each word starts, and each as a mention."""
    words = [word for sentence in split_words(text) for word in sentence]
    spans = [(word.start, word.end) for word in words if word.text[0].isalpha()]
    return np.array([start for start, _ in spans]), cache.get(text, spans)


def _read_links(path: Path) -> dict[str, list[tuple[Span, Span]]]:
    links = defaultdict(list)
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            text, at = "", {}
            for piece in re.split(r"(</?(?:ARG|SIG)\d>)", row["text_w_pairs"]):
                if re.fullmatch(r"</?(?:ARG|SIG)\d>", piece):
                    at[piece] = len(text)
                else:
                    text += piece
            if {"<ARG0>", "</ARG0>", "<ARG1>", "</ARG1>"} <= at.keys():
                links[text].append(((at["<ARG0>"], at["</ARG0>"]), (at["<ARG1>"], at["</ARG1>"])))
    return links
