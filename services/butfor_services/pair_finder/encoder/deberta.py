"""The lower layers of a frozen DeBERTa, giving hidden states and attention for one sequence."""

from math import sqrt
from typing import Any

import torch
from torch import Tensor


class Deberta:
    """Equal to the library's forward pass, and faster: positions are projected only once."""

    @torch.no_grad()
    def __init__(self, model: Any, depth: int) -> None:
        self._model = model
        self._heads: int = model.config.num_attention_heads
        del model.encoder.layer[depth:]
        table = model.encoder.get_rel_embedding()
        self._span = len(table) // 2
        self._positions = [
            (self._split(part.query_proj(table)), self._split(part.key_proj(table)))
            for part in (layer.attention.self for layer in model.encoder.layer)
        ]

    @torch.no_grad()
    def run(self, ids: list[int]) -> tuple[list[Tensor], list[Tensor]]:
        """Each layer's states (token, width) and attention (head, token, token)."""
        embedded = self._model.embeddings(torch.tensor([ids]))
        relative = self._model.encoder.get_rel_pos(embedded) + self._span
        low, high = int(relative.min()), int(relative.max()) + 1
        index = (relative - low).expand(self._heads, -1, -1)
        mirrored = index.mT.contiguous()
        state, states, attentions = embedded[0], [], []
        for layer, (queries, keys) in zip(self._model.encoder.layer, self._positions, strict=True):
            part = layer.attention.self
            query, key = self._split(part.query_proj(state)), self._split(part.key_proj(state))
            scores = query @ key.mT
            scores += (query @ keys[:, low:high].mT).gather(2, index)
            scores += (key @ queries[:, low:high].mT).gather(2, mirrored).mT
            attention = scores.div_(sqrt(3 * query.shape[-1])).softmax(-1)
            context = (attention @ self._split(part.value_proj(state))).transpose(0, 1).flatten(1)
            state = layer.attention.output(context, state)
            state = layer.output(layer.intermediate(state), state)
            states.append(state)
            attentions.append(attention)
        return states, attentions

    def _split(self, vectors: Tensor) -> Tensor:
        return vectors.view(len(vectors), self._heads, -1).transpose(0, 1)
