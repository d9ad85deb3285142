"""The lower layers of a frozen DeBERTa-v3, giving hidden states and attention for one sequence."""

from collections.abc import Mapping
from math import log, sqrt
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu, layer_norm, linear


class Deberta:
    """Equal to transformers' forward pass, which takes seconds to import and load."""

    def __init__(
        self, weights: Mapping[str, Tensor], config: Mapping[str, Any], depth: int
    ) -> None:
        self._config = config
        self._layers = [f"encoder.layer.{number}." for number in range(depth)]
        used = (*self._layers, "embeddings.LayerNorm", "encoder.LayerNorm", "encoder.rel_")
        self._weights = {k: value.float() for k, value in weights.items() if k.startswith(used)}
        self._words = weights["embeddings.word_embeddings.weight"]
        table = self._norm("encoder.", self._weights["encoder.rel_embeddings.weight"])
        self._positions = [
            (self._project(layer, "query", table), self._project(layer, "key", table))
            for layer in self._layers
        ]

    def run(self, ids: list[int]) -> tuple[list[Tensor], list[Tensor]]:
        """Each layer's states (token, width) and attention (head, token, token)."""
        relative = self._buckets(len(ids))
        low, high = int(relative.min()), int(relative.max()) + 1
        index = (relative - low).expand(self._config["num_attention_heads"], -1, -1)
        state, states, attentions = self._norm("embeddings.", self._words[ids].float()), [], []
        for layer, (queries, keys) in zip(self._layers, self._positions, strict=True):
            query, key, value = (self._project(layer, n, state) for n in ("query", "key", "value"))
            scale = 1 / sqrt(3 * query.shape[-1])
            scores = (query @ keys[:, low:high].mT).gather(2, index)
            scores += (queries[:, low:high] @ key.mT).gather(1, index)
            attention = scores.baddbmm_(query, key.mT, beta=scale, alpha=scale).softmax(-1)
            context = (attention @ value).transpose(0, 1).flatten(1)
            state = self._add(f"{layer}attention.output.", context, state)
            hidden = gelu(self._linear(f"{layer}intermediate.dense", state))
            state = self._add(f"{layer}output.", hidden, state)
            states.append(state)
            attentions.append(attention)
        return states, attentions

    def _buckets(self, length: int) -> Tensor:
        """Rows of the table of positions. Near distances have one each, and far ones share."""
        buckets: int = self._config["position_buckets"]
        longest = self._config["max_position_embeddings"]
        gaps, near = torch.arange(length)[:, None] - torch.arange(length), buckets // 2
        far = ((gaps.abs() / near).log() / log((longest - 1) / near) * (near - 1)).ceil() + near
        return torch.where(gaps.abs() <= near, gaps, far * gaps.sign()).long() + buckets

    def _project(self, layer: str, name: str, vectors: Tensor) -> Tensor:
        projected = self._linear(f"{layer}attention.self.{name}_proj", vectors)
        heads: int = self._config["num_attention_heads"]
        return projected.view(len(vectors), heads, -1).transpose(0, 1)

    def _add(self, block: str, vectors: Tensor, residual: Tensor) -> Tensor:
        return self._norm(block, self._linear(f"{block}dense", vectors).add_(residual))

    def _linear(self, name: str, vectors: Tensor) -> Tensor:
        return linear(vectors, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def _norm(self, block: str, vectors: Tensor) -> Tensor:
        scale, shift = (self._weights[f"{block}LayerNorm.{name}"] for name in ("weight", "bias"))
        return layer_norm(vectors, scale.shape, scale, shift, self._config["layer_norm_eps"])
