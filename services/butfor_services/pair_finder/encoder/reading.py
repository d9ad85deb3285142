"""A document after the backbone's pass, whose pairs can be scored."""

from itertools import combinations, product
from math import ceil

import numpy as np
from scipy.special import expit

from butfor_shared.inference import in_parallel

from .heads import Head, Scorers, pivot_features
from .mentions import Array, Mentions

BLOCK = 48


class Reading:
    """A pair is a row of two indices into the mentions.

    Mentions are cut, in text order, into equal blocks of at most BLOCK. A pair is scored in the
    graph of its two blocks, so its score doesn't depend on which other pairs are asked for.
    """

    def __init__(self, mentions: Mentions, length: int, head: Head, scorers: Scorers) -> None:
        """`length` counts the text's words."""
        self.head = head
        self._mentions = mentions
        self._length = length
        self._scorers = scorers
        self._size = ceil(len(mentions) / ceil(len(mentions) / BLOCK))
        order = mentions.rank.argsort()
        self._blocks = np.split(order, range(self._size, len(order), self._size))
        self._graphs: dict[tuple[int, int], Array] = {}

    def score(self, pairs: Array) -> Array:
        """For each pair, P(a causes b) and P(b causes a). Their sum is P(causal)."""
        blocks, places = np.divmod(self._mentions.rank[pairs], self._size)
        # Two mentions of one block are scored beside the block before it, or else the one after.
        high = np.maximum(blocks.max(axis=1), 1)
        low = np.minimum(blocks.min(axis=1), high - 1)
        rows = places + self._size * (blocks == high[:, None])
        keys = list(zip(low.tolist(), high.tolist(), strict=True))
        new = list(set(keys) - self._graphs.keys())
        self._graphs.update(zip(new, in_parallel(self._graph, new), strict=True))
        graphs = (self._graphs[key] for key in keys)
        scores = [(g[a, b], g[b, a]) for g, (a, b) in zip(graphs, rows.tolist(), strict=True)]
        return np.array(scores)

    def pivots(self, pairs: Array) -> Array:
        """The probability at which causal and other pairs like these were right equally often.

        It plays the part of their base rate in the texts that the head was fitted on.
        """
        first, second = self._mentions.word[pairs].T
        features = pivot_features(
            self._length, len(self._mentions), abs(first - second), self._density()
        )
        return np.asarray(expit(features @ self.head.pivot))

    def _density(self) -> float:
        """The mean P(causal) within blocks, between neighbours, and with the first block."""
        pairs: list[tuple[int, int]] = []
        for place, block in enumerate(self._blocks):
            pairs += combinations(block, 2)
            for earlier in {0, place - 1} if place else ():
                pairs += product(self._blocks[earlier], block)
        return float(self.score(np.array(pairs)).sum(axis=1).mean())

    def _graph(self, blocks: tuple[int, int]) -> Array:
        rows = np.concatenate([self._blocks[each] for each in blocks if each < len(self._blocks)])
        mentions = self._mentions[rows]
        logits = self._scorers.logits(self.head.scorers, mentions)
        return self.head.causes(logits, mentions.sentence_gaps())
