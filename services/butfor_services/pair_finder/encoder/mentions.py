"""What is kept of the backbone's pass for each event mention, and the features of their pairs."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import compress
from zlib import crc32

import torch
from torch import Tensor

from .backbone import Window, average, overlap
from .text import Sentence, Span

_WORD_GAPS = (1, 2, 3, 5, 8, 12, 20, 35, 60, 100, 200)
_SENTENCE_GAPS = (0, 1, 2, 4, 8)
_MENTION_GAPS = (0, 1, 2, 4, 8, 16)
_SENTENCE_PLACES = (0, 1, 2, 4)
LAYOUT = len(_WORD_GAPS) + len(_SENTENCE_GAPS) + len(_MENTION_GAPS) + 2 * len(_SENTENCE_PLACES) + 4


@dataclass(frozen=True)
class Mentions:
    """One row per mention, in text order. Indexing selects rows."""

    vectors: Tensor
    attention: Tensor  # mention, slot of the attended mention in the same window, head
    window: Tensor
    slot: Tensor
    rank: Tensor
    word: Tensor
    sentence: Tensor
    spelling: Tensor  # hashes of the whole mention and of its first letters

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: Tensor) -> "Mentions":
        return Mentions(*(getattr(self, field.name)[rows] for field in fields(self)))

    def pair_attention(self) -> Tensor:
        """Log attention from a to b, with 0 for none: a, b, head."""
        return self.attention[:, self.slot].float() * _equal(self.window)[..., None]

    def pair_layout(self) -> Tensor:
        """Where a and b stand in the text, and whether they are spelled alike: a, b, LAYOUT."""
        count = len(self)
        place = _above(self.sentence - 1, _SENTENCE_PLACES)
        parts = [
            _above(_gap(self.word), _WORD_GAPS),
            _above(_gap(self.sentence), _SENTENCE_GAPS),
            _above(_gap(self.rank), _MENTION_GAPS),
            place[:, None].expand(-1, count, -1),
            place[None].expand(count, -1, -1),
            (self.rank[:, None] < self.rank)[..., None],
            _equal(self.window)[..., None],
            _equal(self.spelling),
        ]
        return torch.cat(parts, dim=-1).float()


class MentionCollector:
    """Gathers a document's mentions window by window, so that no window need be kept."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._word_starts = [word.start for sentence in sentences for word in sentence]
        self._sentence_starts = [sentence[0].start for sentence in sentences]
        self._parts: list[Mentions] = []

    def add(self, window: Window, spans: Sequence[Span]) -> None:
        """Add spans in text order. Each must overlap a word of the window."""
        if not spans:
            return
        covered = overlap(spans, [(word.start, word.end) for word in window.words])
        words = [list(compress(window.words, row)) for row in covered.tolist()]
        names = [" ".join(word.text for word in row).lower() for row in words]
        starts = [row[0].start for row in words]
        total = covered.float()
        mean = average(total)
        attending, attended = mean @ average(window.tokens), total @ window.tokens
        attention = torch.cat([attending @ layer @ attended.T for layer in window.attentions])
        part = Mentions(
            vectors=(mean @ window.vectors).half(),
            attention=torch.log1p(attention.permute(1, 2, 0) * 1000).half(),
            window=torch.full((len(spans),), len(self._parts)),
            slot=torch.arange(len(spans)),
            rank=torch.arange(len(spans)) + sum(map(len, self._parts)),
            word=torch.tensor([bisect_right(self._word_starts, at) for at in starts]),
            sentence=torch.tensor([bisect_right(self._sentence_starts, at) for at in starts]),
            spelling=torch.tensor([[crc32(n.encode()), crc32(n[:4].encode())] for n in names]),
        )
        self._parts.append(part)

    def collect(self) -> Mentions:
        return join(self._parts)


def join(parts: Sequence[Mentions]) -> Mentions:
    return Mentions(
        *(_stack([getattr(p, field.name) for p in parts]) for field in fields(Mentions))
    )


def _stack(parts: list[Tensor]) -> Tensor:
    if not parts:
        return torch.empty(0)
    if parts[0].dim() == 3:
        slots = max(part.shape[1] for part in parts)
        parts = [torch.nn.functional.pad(part, (0, 0, 0, slots - part.shape[1])) for part in parts]
    return torch.cat(parts)


def _gap(positions: Tensor) -> Tensor:
    return (positions[:, None] - positions).abs()


def _equal(values: Tensor) -> Tensor:
    return values[:, None] == values


def _above(values: Tensor, steps: tuple[int, ...]) -> Tensor:
    return values[..., None] > torch.tensor(steps)
