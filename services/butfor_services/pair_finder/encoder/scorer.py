"""The network that scores every pair of a set of mentions at once."""

from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .backbone import HEADS, LAYERS, WIDTH
from .mentions import LAYOUT, Mentions

_MENTION = 48
_PAIR = 64
_PATHS = 16


class Output(IntEnum):
    """Logits for an ordered pair. Corpora differ on what a cause is, so each kind has its own."""

    NEWS = 0
    REPORT = 1
    WRITTEN_NEWS = 2
    SAME = 3


class PairInputs(NamedTuple):
    vectors: Tensor
    attention: Tensor
    layout: Tensor


def pair_inputs(mentions: Mentions, vectors: Tensor) -> PairInputs:
    """`vectors` are the mentions' own, standardised."""
    unit = nn.functional.normalize(vectors.view(len(vectors), len(LAYERS), -1), dim=-1)
    similarity = torch.einsum("alw,blw->abl", unit, unit)
    layout = torch.cat([mentions.pair_layout(), 4 * similarity], dim=-1)
    return PairInputs(vectors, mentions.pair_attention() / 2, layout)


class Scorer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mention = nn.Linear(WIDTH, _MENTION)
        self.roles = nn.Linear(_MENTION, 4 * _PAIR)
        self.attention = nn.Linear(HEADS, 2 * _PAIR)
        self.layout = nn.Linear(LAYOUT + len(LAYERS), _PAIR)
        self.mix = nn.Linear(_PAIR, _PAIR)
        self.graph = nn.ModuleList(_GraphPass() for _ in range(3))
        output = nn.Linear(_PAIR, len(Output))
        nn.init.constant_(output.bias, -2.5)
        self.output = nn.Sequential(nn.LayerNorm(_PAIR), nn.ReLU(), output)

    def forward(self, inputs: PairInputs) -> tuple[Tensor, Tensor]:
        """Logits (a, b, Output) for each pair on its own, and after the passes over the graph."""
        vectors, attention, layout = inputs
        mention = nn.functional.gelu(self.mention(drop(vectors, 0.5, self.training)))
        first, second, left, right = self.roles(drop(mention, 0.1, self.training)).chunk(4, -1)
        heads = drop(torch.ones(len(vectors), 1, HEADS), 0.3, self.training)
        forth, back = self.attention(attention * heads).chunk(2, -1)
        pairs = forth + back.transpose(0, 1) + self.layout(layout)
        pairs = self.mix((pairs + first[:, None] + second + left[:, None] * right).relu())
        alone = self.output(pairs)
        same = same_event(alone).sigmoid().maximum(torch.eye(len(alone)))
        peers = same / same.sum(1, keepdim=True)
        for graph_pass in self.graph:
            pairs = graph_pass(pairs, peers)
        return alone, self.output(pairs)


def same_event(logits: Tensor) -> Tensor:
    """The log odds that a and b mention one event."""
    return (logits[..., Output.SAME] + logits[..., Output.SAME].T) / 2


class _GraphPass(nn.Module):
    """Tells a pair about its paths through a third mention, about its ends' other links, and
    about the links between other mentions of its two events.
    """

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(_PAIR)
        self.gates = nn.Linear(_PAIR, 3 * _PATHS)
        nn.init.constant_(self.gates.bias, -2.0)
        self.update = nn.Sequential(
            nn.Linear(_PAIR + 7 * _PATHS, _PAIR), nn.ReLU(), nn.Linear(_PAIR, _PAIR)
        )

    def forward(self, pairs: Tensor, peers: Tensor) -> Tensor:
        """Each row of `peers` weighs the mentions of one event, and sums to 1."""
        normed = self.norm(pairs)
        into, onward, link = self.gates(normed).sigmoid().permute(2, 0, 1).contiguous().chunk(3)
        paths = torch.log1p(2 * into @ onward)
        strongest = [link.amax(end, keepdim=True) for end in (1, 2)]
        totals = [link.sum(end, keepdim=True).log1p() for end in (1, 2)]
        ends = [each.expand_as(link) for each in (*strongest, *totals)]
        context = torch.cat([paths, paths.mT, *ends, peers @ link @ peers.T]).permute(1, 2, 0)
        update: Tensor = self.update(torch.cat([normed, context], dim=-1))
        return pairs + update


def drop(values: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout. torch's own draws its mask several times slower on a CPU."""
    return values * (torch.rand_like(values) > rate) / (1 - rate) if training else values
