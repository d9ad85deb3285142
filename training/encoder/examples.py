"""Labelled texts as the arrays that the scorers are fitted on."""

import random
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from butfor_services.pair_finder.encoder.mentions import Array, Mentions
from butfor_services.pair_finder.encoder.text import count_words
from butfor_shared.messages import Document
from training.encoder.features import FeatureCache
from training.encoder.markup import MarkedText
from training.encoder.scorer import Output

UNKNOWN = -1.0
PART_CHANCE = 0.15
ONCE_CHANCE = 0.35
PHRASE_CHANCE = 0.4


class Example(NamedTuple):
    output: Output
    group: str
    length: int
    mentions: Mentions
    causes: Array  # a, b: 1 where a causes b; 0.5 both ways where the direction is not given
    same: Array  # a, b: 1 where both mention one event


@dataclass(frozen=True)
class Report:
    """A model-labelled report, which can be made into examples in several ways."""

    marked: MarkedText
    mentions: Mentions
    """Every mark's head word, and then every mark's phrase."""

    @classmethod
    def read(cls, marked: MarkedText, cache: FeatureCache) -> "Report":
        spans = [mark.head for mark in marked.marks] + [mark.phrase for mark in marked.marks]
        return cls(marked, cache.get(marked.text, spans))

    def chains(self, rows: Array) -> Example:
        """Of the marks at `rows`, two are causal if any chain of links joins them."""
        links = self.marked.reached(via=np.arange(len(self.marked.marks)))
        return _written(Output.REPORT, self.marked, select(self.mentions, rows), links, rows)

    def direct(self, rows: Array, as_phrases: bool = False) -> Example:
        """Two are causal if no other given event lies between, and only where they are nearest."""
        count, same = len(self.marked.marks), self.marked.same()
        links = self.marked.reached(via=np.flatnonzero(~same[rows].any(axis=0)))
        gaps = self.mentions.sentence_gaps()[:count, :count]
        given = same & np.isin(np.arange(count), rows)
        for a, b in zip(*np.nonzero(links), strict=True):
            links[a, b] = gaps[a, b] <= gaps[given[a]][:, given[b]].min(initial=gaps[a, b])
        mentions = select(self.mentions, rows + count if as_phrases else rows)
        return _written(Output.REPORT, self.marked, mentions, links, rows)

    def every_row(self) -> Array:
        return np.arange(len(self.marked.marks))

    def first_rows(self) -> Array:
        """Each event's first mention."""
        return np.unique(self.marked.same().argmax(axis=1))

    def draw_chains(self) -> Example:
        return self.chains(self._draw_rows())

    def draw_direct(self) -> Example:
        """Users mark single words or whole phrases, and often each event only once."""
        rows = self.first_rows() if random.random() < ONCE_CHANCE else self._draw_rows()
        return self.direct(rows, as_phrases=random.random() < PHRASE_CHANCE)

    def _draw_rows(self) -> Array:
        """Users don't always give every event."""
        count = len(self.marked.marks)
        kept = random.randint(2, count) if random.random() < PART_CHANCE else count
        return np.sort(random.sample(range(count), kept))


def corpus_example(document: Document, cache: FeatureCache, output: Output) -> Example:
    """Its group is its topic."""
    events = document.events or ()
    mentions = cache.get(document.text, [(event.start, event.end) for event in events])
    row = {event.id: place for place, event in enumerate(events)}
    causes = np.zeros((len(events), len(events)), np.float32)
    for pair in document.pairs or ():
        if pair.causal:
            forward = 0.5 if pair.cause is None else float(pair.cause == pair.a)
            causes[row[pair.a], row[pair.b]] = forward
            causes[row[pair.b], row[pair.a]] = 1 - forward
    same = _same_by_links(causes, mentions.sentence)
    length = count_words(document.text)
    return Example(output, document.group or "", length, mentions, causes, same)


def written_news_example(marked: MarkedText, cache: FeatureCache) -> Example:
    """As in the corpus, a stated link holds for every mention of its two events."""
    mentions = cache.get(marked.text, [mark.head for mark in marked.marks])
    rows = np.arange(len(mentions))
    return _written(Output.WRITTEN_NEWS, marked, mentions, marked.reached(via=[]), rows)


def select(mentions: Mentions, rows: Array) -> Mentions:
    """As if only these had been given. `rows` must be in text order."""
    return replace(mentions[rows], rank=np.arange(len(rows)))


def _written(
    output: Output, marked: MarkedText, mentions: Mentions, links: Array, rows: Array
) -> Example:
    causes, same = (each[np.ix_(rows, rows)].astype(np.float32) for each in (links, marked.same()))
    causes /= (causes + causes.T).clip(min=1)
    return Example(output, marked.title, count_words(marked.text), mentions, causes, same)


def _same_by_links(causes: Array, sentence: Array) -> Array:
    """The corpus copies links to every mention of an event, so equal links suggest one event."""
    links = np.concatenate([causes, causes.T], axis=1)
    linked = links.any(axis=1)
    equal = (links[:, None] == links).all(axis=-1)
    known = (linked[:, None] | linked) & (sentence[:, None] != sentence)
    return np.where(known, equal, UNKNOWN).astype(np.float32)
