"""The update with which the backbones are tuned."""

import torch
from torch import Tensor, nn

SCALE = 2


class LowRank(nn.Module):
    """A frozen linear layer, plus a fitted update of low rank (Hu et al. 2021)."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.a = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.b = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        narrow = rows @ self.a.T.bfloat16()
        outputs = torch.addmm(self.frozen(rows), narrow, (SCALE * self.b.T).bfloat16())
        return outputs.unflatten(0, inputs.shape[:-1])


def updates_of(model: nn.Module) -> dict[str, Tensor]:
    """As they ship: by the name of the matrix to which b @ a is added, in half precision."""
    found = {}
    for name, layer in model.named_modules():
        if isinstance(layer, LowRank):
            found |= {f"{name}.weight.a": layer.a, f"{name}.weight.b": SCALE * layer.b}
    return {name: matrix.detach().half() for name, matrix in found.items()}
