"""The Causal News Corpus (Tan et al., CC0): sentences in which people marked causes and effects.

It marks stretches of text, not events, so the events in them are found by a tagger.
"""

import csv
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from butfor_services.pair_finder.encoder.mentions import Mentions
from butfor_services.pair_finder.encoder.text import Span
from training.features import Detect, FeatureCache

FILE = Path("causal-news/train_subtask2.csv")


class Sentence(NamedTuple):
    mentions: Mentions
    links: list[Tensor]  # a, b: true where a lies in a link's cause, and b in its effect


def read_sentences(data: Path, cache: FeatureCache, detect: Detect) -> list[Sentence]:
    sentences = []
    for text, links in _read_links(data / FILE).items():
        spans, mentions = cache.detect(text, detect)
        starts = torch.tensor([start for start, _ in spans])
        inside = [[(low <= starts) & (starts < high) for low, high in link] for link in links]
        pairs = [cause[:, None] & effect for cause, effect in inside]
        if found := [among for among in pairs if among.any()]:
            sentences.append(Sentence(mentions, found))
    return sentences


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
