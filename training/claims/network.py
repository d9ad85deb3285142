"""The entailment model with low-rank updates and a head, as torch fits them."""

import random
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForSequenceClassification
from transformers.models.deberta_v2.modeling_deberta_v2 import build_relative_position

from butfor_shared.claims.models import ENTAILMENT
from training.low_rank import SCALE, LowRank

RANK = 8
HEADS, WIDTH = 12, 768
PROJECTIONS = tuple(f"attention.self.{name}_proj" for name in ("query", "key", "value"))
UPDATED = (*PROJECTIONS, "attention.output.dense", "intermediate.dense")

Example = tuple[list[int], int]
"""Tokens, and their class."""


class Network(nn.Module):
    """With all twelve layers the head reads the pooler, and otherwise the tokens' mean.

    The library's forward pass projects all 512 relative positions, however short the text. This
    one projects those in use, and takes half the time.
    """

    def __init__(self, layers: int, updated_layers: int, classes: int) -> None:
        super().__init__()
        model = AutoModelForSequenceClassification.from_pretrained(
            ENTAILMENT.name, revision=ENTAILMENT.revision
        )
        self.model = model.eval().bfloat16().requires_grad_(False)
        self.layers = model.deberta.encoder.layer[:layers]
        self.is_whole = layers == model.config.num_hidden_layers
        for layer in self.layers[-updated_layers:]:
            for name in UPDATED:
                layer.set_submodule(name, LowRank(layer.get_submodule(name), RANK))
        self.head = nn.Linear(WIDTH, classes)

    def forward(self, texts: Sequence[list[int]]) -> Tensor:
        length = -(-max(map(len, texts)) // 8) * 8  # Kernels are compiled once for each shape.
        ids = torch.tensor([text + [0] * (length - len(text)) for text in texts])
        present = ids != 0
        encoder = self.model.deberta.encoder
        states = self.model.deberta.embeddings(ids)
        gaps = build_relative_position(states, states, 256, 512)[0] + 256
        table = encoder.get_rel_embedding()[gaps.min() : gaps.max() + 1]
        rows = (gaps - gaps.min()).expand(len(texts), HEADS, -1, -1)
        for layer in self.layers:
            attended = _attend(layer, states, table, rows, present)
            states = layer.attention.output(attended, states)
            states = layer.output(layer.intermediate(states), states)
        if self.is_whole:
            return self.head(self.model.pooler(states).float())
        return self.head((states.float() * present[..., None]).sum(1) / present.sum(1)[:, None])

    def load(self, folder: Path) -> None:
        updates = load_file(folder / "updates.safetensors")
        for name, layer in self.model.deberta.named_modules():
            if isinstance(layer, LowRank):
                layer.a.data = updates[f"{name}.weight.a"].float()
                layer.b.data = updates[f"{name}.weight.b"].float() / SCALE
        self.head.load_state_dict(load_file(folder / "head.safetensors"))

    def save(self, folder: Path) -> None:
        updates = {}
        for name, layer in self.model.deberta.named_modules():
            if isinstance(layer, LowRank):
                updates |= {f"{name}.weight.a": layer.a, f"{name}.weight.b": SCALE * layer.b}
        folder.mkdir(parents=True, exist_ok=True)
        halved = {name: matrix.detach().half() for name, matrix in updates.items()}
        save_file(halved, folder / "updates.safetensors")
        save_file(self.head.state_dict(), folder / "head.safetensors")


def _attend(
    layer: nn.Module, states: Tensor, table: Tensor, rows: Tensor, present: Tensor
) -> Tensor:
    def by_head(vectors: Tensor) -> Tensor:
        return vectors.unflatten(-1, (HEADS, -1)).transpose(-2, -3)

    to_query, to_key, to_value = map(layer.get_submodule, PROJECTIONS)
    query, key = by_head(to_query(states)), by_head(to_key(states))
    scores = query @ key.mT
    scores = scores + (query @ by_head(to_key(table)).mT).gather(-1, rows)
    scores = scores + (key @ by_head(to_query(table)).mT).gather(-1, rows.mT).mT
    scores = scores / (3 * WIDTH / HEADS) ** 0.5
    weights = scores.masked_fill(~present[:, None, None], -1e4).softmax(-1)
    return (weights @ by_head(to_value(states))).transpose(1, 2).flatten(2)


def fit(
    network: Network,
    epochs: Sequence[Sequence[Example]],
    *,
    batch: int,
    rate: float,
) -> None:
    """The rate rises over the first twentieth of the steps, and then falls to nothing."""
    rng = random.Random(0)
    batches = [found for examples in epochs for found in _batches(examples, batch, rng)]
    fitted = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(fitted, lr=rate, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(20 * (step + 1) / len(batches), 1 - step / len(batches))
    )
    recent = []
    for step, examples in enumerate(batches, start=1):
        texts, classes = zip(*examples, strict=True)
        loss = functional.cross_entropy(network(texts), torch.tensor(classes), label_smoothing=0.03)
        loss.backward()
        nn.utils.clip_grad_norm_(fitted, 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        recent.append(loss.item())
        if step % 20 == 0:
            mean, seconds = sum(recent[-20:]) / 20, time.process_time()
            print(f"step {step} of {len(batches)}: loss {mean:.3f}, {seconds:.0f} s", flush=True)


def _batches(examples: Sequence[Example], size: int, rng: random.Random) -> list[list[Example]]:
    """Texts of like length go together, so that little is padding."""
    ordered = sorted(examples, key=lambda example: len(example[0]) + 6 * rng.random())
    batches = [ordered[first : first + size] for first in range(0, len(ordered), size)]
    rng.shuffle(batches)
    return batches
