"""Labelled texts as the tensors that the heads are fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from butfor_services.dataset_producer.eventstoryline import read_corpus
from butfor_services.pair_finder.encoder.backbone import overlap
from butfor_services.pair_finder.encoder.scorer import Output
from butfor_services.pair_finder.encoder.tagger import Tag
from butfor_services.pair_finder.encoder.text import Span, Word, count_words
from butfor_shared.messages import Document
from training.features import FeatureCache, Features
from training.markup import TEXTS, MarkedText, read_texts

UNKNOWN = -1.0


@dataclass(frozen=True)
class Example:
    style: Output
    group: str
    length: int
    features: Features
    causes: Tensor  # a, b: 1 where a causes b; 0.5 both ways where the direction is not given
    same: Tensor  # a, b: 1 where both mention one event
    tags: Tensor  # word, Tag


def corpus_examples(data: Path, cache: FeatureCache) -> list[Example]:
    """An example's group is its topic."""
    return [news_example(document, cache) for document in read_corpus(data)]


def written_examples(folder: str, cache: FeatureCache) -> list[Example]:
    """The model-labelled texts in one folder. An example's group is its title."""
    texts = [text for path in sorted((TEXTS / folder).glob("*.txt")) for text in read_texts(path)]
    if folder == "news":
        return [written_news_example(text, cache) for text in texts]
    return [report_example(text, cache, every_sentence=folder == "tagger") for text in texts]


def news_example(document: Document, cache: FeatureCache) -> Example:
    events = document.events or ()
    spans = [(event.start, event.end) for event in events]
    features = cache.get(document.text, spans)
    row = {event.id: place for place, event in enumerate(events)}
    causes = torch.zeros(len(events), len(events))
    for pair in document.pairs or ():
        if pair.causal:
            forward = 0.5 if pair.cause is None else float(pair.cause == pair.a)
            causes[row[pair.a], row[pair.b]] = forward
            causes[row[pair.b], row[pair.a]] = 1 - forward
    tags = _news_tags(features.words, spans)
    same = _same_by_links(causes, features.mentions.sentence)
    return Example(
        Output.NEWS, document.group or "", count_words(document.text), features, causes, same, tags
    )


def written_news_example(marked: MarkedText, cache: FeatureCache) -> Example:
    """As in the corpus, only stated links count, and not the chains that they form."""
    features = cache.get(marked.text, [mark.head for mark in marked.marks])
    tags = _news_tags(features.words, [mark.phrase for mark in marked.marks])
    return _written(Output.WRITTEN_NEWS, marked, features, marked.steps() == 1, tags)


def report_example(marked: MarkedText, cache: FeatureCache, every_sentence: bool) -> Example:
    heads = [mark.head for mark in marked.marks]
    features = cache.get(marked.text, heads, every_sentence)
    words = features.words
    tags = torch.full((len(words), len(Tag)), UNKNOWN)
    is_head, _ = _cover(words, heads)
    inside, first = _cover(words, [mark.phrase for mark in marked.marks])
    factual, _ = _cover(words, [mark.head for mark in marked.marks if mark.factual])
    tags[:, Tag.HEAD] = is_head
    # A text that mostly marks head words alone would teach phrases that don't read on their own.
    if inside.sum() >= 2 * len(heads):
        tags[:, Tag.PHRASE] = inside
        tags[:, Tag.PHRASE_START] = first.where(inside > 0, UNKNOWN)
    tags[:, Tag.FACTUAL] = factual.where(is_head > 0, UNKNOWN)
    return _written(Output.REPORT, marked, features, np.isfinite(marked.steps()), tags)


def _written(
    style: Output, marked: MarkedText, features: Features, links: NDArray[np.bool_], tags: Tensor
) -> Example:
    causes, same = torch.tensor(links).float(), torch.tensor(marked.same()).float()
    causes /= (causes + causes.T).clamp(min=1)
    return Example(style, marked.title, count_words(marked.text), features, causes, same, tags)


def _news_tags(words: Sequence[Word], spans: Sequence[Span]) -> Tensor:
    tags = torch.full((len(words), len(Tag)), UNKNOWN)
    inside, first = _cover(words, spans)
    tags[:, Tag.NEWS_EVENT] = inside
    tags[:, Tag.NEWS_START] = first.where(inside > 0, UNKNOWN)
    return tags


def _cover(words: Sequence[Word], spans: Sequence[Span]) -> tuple[Tensor, Tensor]:
    """Which words lie in a span, and which begin one."""
    inside = overlap(spans, [(word.start, word.end) for word in words])
    return inside.any(0).float(), (inside & (inside.cumsum(1) == 1)).any(0).float()


def _same_by_links(causes: Tensor, sentence: Tensor) -> Tensor:
    """The corpus copies links to every mention of an event, so equal links suggest one event."""
    links = torch.cat([causes, causes.T], dim=1)
    linked = links.any(1)
    equal = (links[:, None] == links).all(-1)
    known = (linked[:, None] | linked) & (sentence[:, None] != sentence)
    return equal.float().where(known, UNKNOWN)
