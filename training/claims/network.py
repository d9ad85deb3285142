"""The backbone with a head that classes a text, as torch fits them."""

import random
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from training.backbone import KEY, QUERY, VALUE, WIDTH, Backbone

RANK = 8
UPDATED = (QUERY, KEY, VALUE, "attention.output.dense", "intermediate.dense")

Example = tuple[list[int], int]
"""Tokens, and their class."""


class Network(nn.Module):
    """With all twelve layers the head reads the pooler, and otherwise the tokens' mean."""

    def __init__(self, layers: int, updated_layers: int, classes: int) -> None:
        super().__init__()
        self.backbone = Backbone(layers, updated_layers, UPDATED, RANK)
        self.is_whole = layers == self.backbone.model.config.num_hidden_layers
        self.head = nn.Linear(WIDTH, classes)

    def forward(self, texts: Sequence[list[int]]) -> Tensor:
        states = self.backbone(texts)
        if self.is_whole:
            return self.head(self.backbone.model.pooler(states).float())
        means = [row[: len(text)].float().mean(0) for row, text in zip(states, texts, strict=True)]
        return self.head(torch.stack(means))

    def load(self, folder: Path) -> None:
        self.backbone.load_updates(load_file(folder / "updates.safetensors"))
        self.head.load_state_dict(load_file(folder / "head.safetensors"))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        save_file(self.backbone.updates(), folder / "updates.safetensors")
        save_file(self.head.state_dict(), folder / "head.safetensors")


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
