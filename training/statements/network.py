"""The backbone and some heads, as torch fits them."""

import random
from collections.abc import Mapping

from torch import Tensor, nn

from butfor_services.pair_finder.statements.model import BACKBONE_LAYERS
from butfor_services.pair_finder.statements.windows import Window
from training.backbone import VALUE, Backbone

MASK, MASKED_SHARE = 128000, 0.04
RANK, UPDATED_LAYERS = 16, 8
UPDATED = (VALUE, "attention.output.dense", "intermediate.dense", "output.dense")


class Network(nn.Module):
    def __init__(self, heads: Mapping[str, tuple[int, int]]) -> None:
        super().__init__()
        self.backbone = Backbone(BACKBONE_LAYERS, UPDATED_LAYERS, UPDATED, RANK)
        self.layers = nn.ModuleDict({name: nn.Linear(*shape) for name, shape in heads.items()})

    def forward(self, window: Window) -> Tensor:
        """Its tokens' vectors, with a few tokens masked at random."""
        first, *inner, last = window.ids
        masked = [MASK if random.random() < MASKED_SHARE else token for token in inner]
        return self.backbone([[first, *masked, last]])[0, : len(window.ids)].float()
