"""The network that scores every pair of a set of mentions at once."""

from enum import IntEnum
from pathlib import Path

import torch
from torch import Tensor, nn

from butfor_services.pair_finder.encoder.backbone import HEADS, RECIPE, WIDTH
from butfor_services.pair_finder.encoder.heads import scorer_inputs
from butfor_services.pair_finder.encoder.mentions import LAYOUT, Array, Mentions

_LAYERS = len(RECIPE.layers)
_MENTION = 48
_PAIR = 64
_PATHS = 16


class Output(IntEnum):
    """Logits for an ordered pair. Corpora differ on what a cause is, so each kind has its own."""

    NEWS = 0
    REPORT = 1
    WRITTEN_NEWS = 2
    SAME = 3


class Scorer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mention = nn.Linear(WIDTH, _MENTION)
        self.roles = nn.Linear(_MENTION, 4 * _PAIR)
        self.attention = nn.Linear(HEADS, 2 * _PAIR)
        self.layout = nn.Linear(LAYOUT + _LAYERS, _PAIR)
        self.mix = nn.Linear(_PAIR, _PAIR)
        self.graph = nn.ModuleList(_GraphPass() for _ in range(3))
        output = nn.Linear(_PAIR, len(Output))
        nn.init.constant_(output.bias, -2.5)
        self.output = nn.Sequential(nn.LayerNorm(_PAIR), nn.ReLU(), output)

    def forward(
        self, vectors: Tensor, pair_attention: Tensor, pair_layout: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Logits (a, b, Output) for each pair on its own, and after the passes over the graph."""
        count = vectors.shape[0]
        unit = nn.functional.normalize(vectors.view(count, _LAYERS, -1), dim=-1).transpose(0, 1)
        similarity = (unit @ unit.transpose(1, 2)).permute(1, 2, 0)
        layout = torch.cat([pair_layout, 4 * similarity], dim=-1)
        mention = nn.functional.gelu(self.mention(drop(vectors, 0.5, self.training)))
        first, second, left, right = self.roles(drop(mention, 0.1, self.training)).chunk(4, -1)
        heads = drop(torch.ones(count, 1, HEADS), 0.3, self.training)
        forth, back = self.attention(pair_attention * heads / 2).chunk(2, -1)
        pairs = forth + back.transpose(0, 1) + self.layout(layout)
        pairs = self.mix((pairs + first[:, None] + second + left[:, None] * right).relu())
        alone = self.output(pairs)
        same = same_event(alone).sigmoid().maximum(torch.eye(count))
        peers = same / same.sum(1, keepdim=True)
        for graph_pass in self.graph:
            pairs = graph_pass(pairs, peers)
        return alone, self.output(pairs)


def run(scorer: Scorer, mentions: Mentions, standard: dict[str, Array]) -> tuple[Tensor, Tensor]:
    inputs = scorer_inputs(mentions, standard)
    return scorer(**{name: torch.from_numpy(value) for name, value in inputs.items()})


def export(path: Path) -> None:
    """Write the graph that the pair-finder runs. Any scorer's weights are its inputs."""
    scorer, count = Scorer().eval(), 3
    for weights in scorer.parameters():
        nn.init.normal_(weights)  # The exporter would merge weights that are equal.
    inputs = {
        "vectors": torch.ones(count, WIDTH),
        "pair_attention": torch.ones(count, count, HEADS),
        "pair_layout": torch.ones(count, count, LAYOUT),
    }
    square = {0: "mentions", 1: "mentions"}
    torch.onnx.export(
        scorer,
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=["alone", "logits"],
        dynamic_axes=dict.fromkeys([*inputs, "alone", "logits"], square)
        | {"vectors": {0: "mentions"}},
        export_params=False,
        do_constant_folding=False,
        dynamo=False,
    )


def same_event(logits: Tensor) -> Tensor:
    """The log odds that a and b mention one event."""
    return (logits[..., Output.SAME] + logits[..., Output.SAME].t()) / 2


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
        context = torch.cat(
            [paths, paths.transpose(1, 2), *ends, peers @ link @ peers.t()]
        ).permute(1, 2, 0)
        update: Tensor = self.update(torch.cat([normed, context], dim=-1))
        return pairs + update


def drop(values: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout. torch's own draws its mask several times slower on a CPU."""
    return values * (torch.rand_like(values) > rate) / (1 - rate) if training else values
