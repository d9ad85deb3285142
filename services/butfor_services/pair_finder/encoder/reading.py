"""A document after the encoder's pass: its events, and the scores of their pairs."""

from collections.abc import Sequence
from itertools import combinations
from math import ceil

import numpy as np
import torch
from numpy.typing import NDArray

from .heads import Heads, pivot_features
from .mentions import Mentions
from .scorer import Output
from .tagger import Mention

BLOCK = 48

Pair = tuple[int, int]
Floats = NDArray[np.float64]


class Reading:
    """Events are named by their index in `events`.

    They are cut, in text order, into equal blocks of at most BLOCK. A pair is scored in the graph
    of its two blocks, so its score doesn't depend on which other pairs are asked for.
    """

    def __init__(
        self,
        events: list[Mention],
        rows: list[int],
        mentions: Mentions,
        length: int,
        heads: Heads,
        style: Output,
    ) -> None:
        """`rows` gives each event's row in `mentions`, and `length` counts the text's words."""
        self.events = events
        self._rows = rows
        self._mentions = mentions
        self._length = length
        self._heads = heads
        self._style = style
        self._blocks = max(1, ceil(len(events) / BLOCK))
        self._size = ceil(len(events) / self._blocks)
        self._graphs: dict[Pair, NDArray[np.float32]] = {}

    @property
    def threshold(self) -> float:
        """The probability of a link, in either direction, above which to call a pair causal."""
        return float(self._heads.threshold[self._style])

    def candidates(self) -> list[Pair]:
        """The pairs within a block, between neighbouring blocks, and with the first block.

        The first block is where a report sums up what the rest explains.
        """
        order = sorted(range(len(self.events)), key=self._rows.__getitem__)
        blocks = [order[i * self._size : (i + 1) * self._size] for i in range(self._blocks)]
        pairs = []
        for place, block in enumerate(blocks):
            earlier = sorted({0, place - 1}) if place else []
            pairs += [(a, b) for other in earlier for a in blocks[other] for b in block]
            pairs += combinations(block, 2)
        return pairs

    def score(self, pairs: Sequence[Pair]) -> Floats:
        """A row of P(a causes b), P(b causes a) for any pairs. Their sum is P(causal)."""
        return self._look_up(pairs)[:, :2]

    def balanced(self, pairs: Sequence[Pair]) -> Floats:
        """`score` for a suite that is half causal in every cell, to be cut at a sum of 0.5."""
        return shift_prior(self.score(pairs), self.pivots(pairs))

    def pivots(self, pairs: Sequence[Pair]) -> Floats:
        """The probability at which causal and other pairs like these were right equally often.

        It plays the part of their base rate. It was fitted on the training topics alone.
        """
        rows = torch.tensor([(self._rows[a], self._rows[b]) for a, b in pairs], dtype=torch.long)
        first, second = self._mentions.word[rows.view(-1, 2)].T
        density = float(self.score(self.candidates()).sum(axis=1).mean()) if pairs else 0.0
        features = pivot_features(self._length, len(self.events), (first - second).abs(), density)
        return (features @ self._heads.pivot[self._style]).sigmoid().double().numpy()

    def same_event(self) -> list[list[int]]:
        """Groups of mentions that tell of one event. Every event is in exactly one."""
        pairs = self.candidates()
        same = dict(zip(pairs, self._look_up(pairs)[:, 2].tolist(), strict=True))
        groups = [[event] for event in range(len(self.events))]
        for a, b in sorted((pair for pair in pairs if same[pair] > 0.5), key=lambda p: -same[p]):
            if groups[a] is groups[b]:
                continue
            across = [(x, y) for x in groups[a] for y in groups[b]]
            scores = [same[p] for x, y in across for p in ((x, y), (y, x)) if p in same]
            # Judging by the mean stops one doubtful pair from chaining two events together.
            if sum(scores) > 0.5 * len(scores):
                merged = sorted(groups[a] + groups[b])
                for event in merged:
                    groups[event] = merged
        return [group for event, group in enumerate(groups) if group[0] == event]

    def _look_up(self, pairs: Sequence[Pair]) -> Floats:
        found = np.empty((len(pairs), 3))
        rows = np.array(self._rows, int)[np.array(pairs, int).reshape(-1, 2)]
        blocks, places = np.divmod(rows, max(1, self._size))
        # Two events of one block are scored beside the block before it, or else the one after.
        high = np.maximum(blocks.max(axis=1), 1)
        low = np.minimum(blocks.min(axis=1), high - 1)
        a, b = (places + self._size * (blocks == high[:, None])).T
        graphs = low * (self._blocks + 1) + high
        order = graphs.argsort()
        for each in np.split(order, np.flatnonzero(np.diff(graphs[order])) + 1) if pairs else ():
            found[each] = self._graph(int(low[each[0]]), int(high[each[0]]))[a[each], b[each]]
        return found

    def _graph(self, low: int, high: int) -> NDArray[np.float32]:
        if (low, high) not in self._graphs:
            blocks = torch.split(torch.arange(len(self.events)), self._size)
            rows = torch.cat([blocks[low], *blocks[high : high + 1]])
            causes, same = self._heads.score(self._mentions[rows], self._style)
            self._graphs[low, high] = torch.stack([causes, causes.T, same], dim=-1).numpy()
        return self._graphs[low, high]


def shift_prior(scores: Floats, base_rates: Floats) -> Floats:
    """By Bayes' rule, the scores if half the pairs were causal instead of `base_rates`."""
    causal = scores / base_rates[:, None]
    unrelated = (1 - scores.sum(axis=1)).clip(min=0) / (1 - base_rates)
    shifted: Floats = causal / (causal.sum(axis=1) + unrelated)[:, None]
    return shifted
