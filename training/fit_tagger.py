"""Fit the tagger."""

from collections.abc import Sequence

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from butfor_services.pair_finder.encoder.heads import Heads
from training.examples import UNKNOWN, Example
from training.optimise import epochs, optimise

EPOCHS = 5


def fit_tagger(heads: Heads, first: Sequence[Example], examples: Sequence[Example]) -> None:
    """`first` are read once, before the rest."""

    def loss(example: Example) -> Tensor:
        logits = heads.tagger(heads.standardise(example.features.vectors))
        known = example.tags != UNKNOWN
        tags = example.tags[known]
        return binary_cross_entropy_with_logits(logits[known], tags, reduction="sum") / 200

    optimise(heads.tagger, heads.tagger.word, epochs(1, first) + epochs(EPOCHS, examples), loss)
