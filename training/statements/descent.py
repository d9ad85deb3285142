"""Gradient descent over examples that are too uneven to batch."""

import random
from collections.abc import Callable
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

Example = TypeVar("Example")

PROGRESS, SHARE_OF_RATE = (0, 0.06, 1), (0.05, 1, 0.03)


def descend(
    loss_of: Callable[[Example], Tensor | None],
    examples: list[Example],
    groups: list[tuple[list[nn.Parameter], float]],
    per_step: int,
) -> None:
    """One pass, in random order. `groups` are weights with their highest learning rate."""
    optimiser = torch.optim.AdamW(
        [{"params": weights} for weights, _ in groups],
        betas=(0.9, 0.98),
        weight_decay=0.05,
        fused=True,
    )
    random.shuffle(examples)
    for number, example in enumerate(examples):
        if (loss := loss_of(example)) is not None:
            loss.backward()
        if (number + 1) % per_step == 0:
            share = float(np.interp(number / len(examples), PROGRESS, SHARE_OF_RATE))
            for group, (_, rate) in zip(optimiser.param_groups, groups, strict=True):
                group["lr"] = rate * share
            nn.utils.clip_grad_norm_([each for weights, _ in groups for each in weights], 5)
            optimiser.step()
            optimiser.zero_grad()
