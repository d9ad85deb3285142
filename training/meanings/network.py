"""The embedding model with low-rank updates and a head, as torch fits them."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from butfor_shared.meaning import MODEL, REVISION
from training.low_rank import LowRank, updates_of

RANK, SHARPNESS = 16, 20
UPDATED = ("attention.self.query", "attention.self.value", "attention.output.dense")
UPDATED += ("intermediate.dense", "output.dense")


class Network(nn.Module):
    """Gives a vector of length 1 for each row of tokens, which are padded with 0."""

    def __init__(self) -> None:
        super().__init__()
        model = AutoModel.from_pretrained(MODEL, revision=REVISION)
        self.backbone = model.eval().bfloat16().requires_grad_(False)

    def forward(self, ids: Tensor) -> Tensor:
        present = ids != 0
        states = self.backbone(ids, attention_mask=present).last_hidden_state.float()
        return functional.normalize((states * present[..., None]).sum(dim=1))

    def add_updates(self) -> None:
        for layer in self.backbone.encoder.layer:
            for name in UPDATED:
                layer.set_submodule(name, LowRank(layer.get_submodule(name), RANK))

    def updates(self) -> dict[str, Tensor]:
        return updates_of(self.backbone)


class Head(nn.Module):
    """Scores a vector by its cosine with each class's, which starts as the mean of its examples."""

    def __init__(self, vectors: Tensor, classes: Tensor) -> None:
        super().__init__()
        means = torch.stack([vectors[classes == each].mean(dim=0) for each in classes.unique()])
        self.directions = nn.Parameter(functional.normalize(means - vectors.mean(dim=0)))
        self.bias = nn.Parameter(torch.zeros(len(means)))

    def forward(self, vectors: Tensor) -> Tensor:
        return vectors @ self.weights() + self.bias

    def weights(self) -> Tensor:
        return SHARPNESS * functional.normalize(self.directions).T
