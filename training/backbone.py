"""The entailment model with low-rank updates, as torch fits it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from butfor_shared.claims.models import ENTAILMENT
from training.low_rank import SCALE, LowRank, updates_of

HEADS, WIDTH, BUCKETS, LONGEST = 12, 768, 256, 512
PADDING = 0
QUERY, KEY, VALUE = (f"attention.self.{name}_proj" for name in ("query", "key", "value"))


class Backbone(nn.Module):
    """Its first `layers`, of which the last `updated_layers` have the named matrices updated.

    The library's forward pass projects all 512 relative positions, however short the text, and
    gathers their scores. This one projects those in use, and takes half the time.
    """

    def __init__(self, layers: int, updated_layers: int, updated: Sequence[str], rank: int) -> None:
        super().__init__()
        model = AutoModelForSequenceClassification.from_pretrained(
            ENTAILMENT.name, revision=ENTAILMENT.revision
        )
        # Dropout would take a third of the time.
        self.model = model.eval().bfloat16().requires_grad_(False)
        self.layers = model.deberta.encoder.layer[:layers]
        for layer in self.layers[-updated_layers:]:
            for name in updated:
                layer.set_submodule(name, LowRank(layer.get_submodule(name), rank))

    def forward(self, texts: Sequence[list[int]]) -> Tensor:
        """(text, token, width). Kernels are compiled once for each shape, so few are used."""
        length = -(-max(map(len, texts)) // 16) * 16
        ids = torch.tensor([text + [PADDING] * (length - len(text)) for text in texts])
        gaps = torch.arange(length - 1, -length - 1, -1)
        rows = make_log_bucket_position(gaps, BUCKETS, LONGEST).long() + BUCKETS
        first = int(rows.min())
        table = self.model.deberta.encoder.get_rel_embedding()[first : rows.max() + 1]
        states = self.model.deberta.embeddings(ids)
        for layer in self.layers:
            attended = _attend(layer, states, table, rows[:-1] - first, ids == PADDING)
            states = layer.attention.output(attended, states)
            states = layer.output(layer.intermediate(states), states)
        return states

    def updates(self) -> dict[str, Tensor]:
        return updates_of(self.model.deberta)

    def load_updates(self, updates: dict[str, Tensor]) -> None:
        for name, layer in self.model.deberta.named_modules():
            if isinstance(layer, LowRank):
                layer.a.data = updates[f"{name}.weight.a"].float()
                layer.b.data = updates[f"{name}.weight.b"].float() / SCALE


def _attend(
    layer: nn.Module, states: Tensor, table: Tensor, rows: Tensor, padded: Tensor
) -> Tensor:
    """`rows` are the table's for each gap between two tokens, from the greatest to the least."""
    to_query, to_key, to_value = map(layer.get_submodule, (QUERY, KEY, VALUE))
    query, key = _by_head(to_query(states)), _by_head(to_key(states))
    gap_keys = _by_head(to_key(table)[rows])
    gap_queries = _by_head(to_query(table)[rows.flip(0)])
    scores = query @ key.mT + _by_token(query @ gap_keys.mT) + _by_token(key @ gap_queries.mT).mT
    scores = scores / (3 * WIDTH / HEADS) ** 0.5
    weights = scores.masked_fill(padded[:, None, None], -1e4).softmax(-1)
    return (weights @ _by_head(to_value(states))).transpose(1, 2).flatten(2)


def _by_head(vectors: Tensor) -> Tensor:
    return vectors.unflatten(-1, (HEADS, -1)).transpose(-2, -3)


def _by_token(by_gap: Tensor) -> Tensor:
    """(token, gap) -> (token, token): each row starts one place further left than the last."""
    tokens, gaps = by_gap.shape[-2:]
    shifted = by_gap.flatten(-2)[..., tokens - 1 : tokens - 1 + tokens * (gaps - 1)]
    return shifted.unflatten(-1, (tokens, gaps - 1))[..., :tokens]
