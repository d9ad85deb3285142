"""What is kept of the backbone's pass for each event mention, and the features of their pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_WORD_GAPS = (1, 2, 3, 5, 8, 12, 20, 35, 60, 100, 200)
_SENTENCE_GAPS = (0, 1, 2, 4, 8)
_MENTION_GAPS = (0, 1, 2, 4, 8, 16)
_SENTENCE_PLACES = (0, 1, 2, 4)
LAYOUT = len(_WORD_GAPS) + len(_SENTENCE_GAPS) + len(_MENTION_GAPS) + 2 * len(_SENTENCE_PLACES) + 4


@dataclass(frozen=True)
class Mentions:
    """One row per mention. Indexing selects rows."""

    vectors: Array
    attention: Array  # mention, slot of the attended mention in the same window, head
    window: Array  # equal for mentions that the backbone saw together
    slot: Array
    rank: Array  # in text order
    word: Array
    sentence: Array
    spelling: Array  # hashes of the whole mention and of its first letters

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: Array) -> "Mentions":
        return Mentions(*(getattr(self, field.name)[rows] for field in fields(self)))

    def distances(self) -> Array:
        """In words and marks of punctuation, between the mentions' starts: a, b."""
        return _gap(self.word)

    def sentence_gaps(self) -> Array:
        return _gap(self.sentence)

    def pair_attention(self) -> Array:
        """Log attention from a to b, with 0 for none: a, b, head."""
        attention = self.attention[:, self.slot].astype(np.float32)
        return np.asarray(attention * _equal(self.window)[..., None])

    def pair_layout(self) -> Array:
        """Where a and b stand in the text, and whether they are spelled alike: a, b, LAYOUT."""
        place = _above(self.sentence, _SENTENCE_PLACES)
        parts = [
            _above(self.distances(), _WORD_GAPS),
            _above(self.sentence_gaps(), _SENTENCE_GAPS),
            _above(_gap(self.rank), _MENTION_GAPS),
            *np.broadcast_arrays(place[:, None], place[None]),
            (self.rank[:, None] < self.rank)[..., None],
            _equal(self.window)[..., None],
            _equal(self.spelling),
        ]
        return np.concatenate(parts, axis=-1, dtype=np.float32)


def join(parts: Sequence[Mentions]) -> Mentions:
    slots = max(part.attention.shape[1] for part in parts)
    padded = [replace(part, attention=_widen(part.attention, slots)) for part in parts]
    columns = ([getattr(part, field.name) for part in padded] for field in fields(Mentions))
    return Mentions(*(np.concatenate(column) for column in columns))


def _widen(attention: Array, slots: int) -> Array:
    return np.pad(attention, ((0, 0), (0, slots - attention.shape[1]), (0, 0)))


def _gap(positions: Array) -> Array:
    return np.asarray(abs(positions[:, None] - positions))


def _equal(values: Array) -> Array:
    return np.asarray(values[:, None] == values)


def _above(values: Array, steps: tuple[int, ...]) -> Array:
    return values[..., None] > np.array(steps)
