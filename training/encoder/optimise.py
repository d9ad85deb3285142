"""The training loop."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn

T = TypeVar("T")

BATCH = 4


def optimise(
    network: nn.Module,
    wide: nn.Module,
    order: Sequence[T],
    loss: Callable[[T], Tensor],
    rate: float,
) -> None:
    """`wide` is the layer that reads the backbone's vectors; it overfits at the full rate."""
    slow = list(wide.parameters())
    rest = [parameter for parameter in network.parameters() if parameter not in set(slow)]
    optimiser = torch.optim.AdamW(
        [{"params": rest}, {"params": slow}], weight_decay=0.05, fused=True
    )
    batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        max_lr=[rate, 0.2 * rate],
        total_steps=len(batches),
        pct_start=0.1,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    network.train().requires_grad_()
    for batch in batches:
        torch.autograd.backward([loss(item) for item in batch])
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    network.eval().requires_grad_(False)
