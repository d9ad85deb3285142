"""Tunes the embedding model to tell kinds of fault, and writes the weights into the package."""

import os
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import cross_entropy

from butfor_shared.faults.kinds import HEAD, UPDATES
from butfor_shared.inference import Checkpoint
from butfor_shared.meaning import MODEL, REVISION
from training.meanings.examples import Examples, read_kinds
from training.meanings.network import Head, Network
from training.meanings.words import fit_words

EPOCHS, BATCH, MOST_TOKENS = 8, 48, 44
HEAD_STEPS, HEAD_RATE, RATE, SMOOTHING = 30, 3e-3, 1.5e-3, 0.05


class Batch(NamedTuple):
    ids: Tensor
    classes: Tensor
    untuned: Tensor
    """The vectors before tuning."""


def main() -> None:
    torch.manual_seed(0)
    kinds, network = read_kinds(), Network()
    examples = Examples(kinds, Path(os.environ["BUTFOR_DATA"]))
    batches = [batch for _ in range(EPOCHS) for batch in batches_of(examples.draw(), network)]
    head = fit_head(batches[: len(batches) // EPOCHS])
    tune(network, head, batches)
    fit_words(kinds)
    save_file(network.updates(), UPDATES)
    np.savez_compressed(
        HEAD,
        weights=head.weights().detach().half().numpy(),
        bias=head.bias.detach().numpy(),
        categories=[kind.category for kind in kinds],
        is_broad=[kind.is_broad for kind in kinds],
    )
    print(f"Fitted {len(kinds)} kinds, and wrote {HEAD.parent}")


@torch.no_grad()
def batches_of(examples: list[tuple[str, int]], network: Network) -> list[Batch]:
    """A batch's texts are about equally long, and torch compiles kernels for few lengths."""
    tokenizer, random = Checkpoint(MODEL, REVISION).tokenizer(), Random(examples[0][0])
    tokenizer.enable_truncation(MOST_TOKENS)
    tokenizer.enable_padding(pad_to_multiple_of=4)
    random.shuffle(examples)
    examples.sort(key=lambda example: len(tokenizer.encode(example[0])))
    batches = []
    for first in range(0, len(examples), BATCH):
        texts, classes = zip(*examples[first : first + BATCH], strict=True)
        ids = torch.tensor([encoded.ids for encoded in tokenizer.encode_batch(texts)])
        batches.append(Batch(ids, torch.tensor(classes), network(ids)))
    random.shuffle(batches)
    return batches


def fit_head(batches: list[Batch]) -> Head:
    vectors = torch.cat([batch.untuned for batch in batches])
    classes = torch.cat([batch.classes for batch in batches])
    head = Head(vectors, classes)
    optimiser = torch.optim.Adam(head.parameters(), HEAD_RATE)
    for _ in range(HEAD_STEPS):
        optimiser.zero_grad()
        cross_entropy(head(vectors), classes).backward()
        optimiser.step()
    return head


def tune(network: Network, head: Head, batches: list[Batch]) -> None:
    """Vectors are held near the untuned ones, since a user's categories may go by subject."""
    network.add_updates()
    fitted = [each for each in (*network.parameters(), *head.parameters()) if each.requires_grad]
    optimiser = torch.optim.AdamW(fitted, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, RATE, total_steps=len(batches), pct_start=0.1, anneal_strategy="linear"
    )
    for step, batch in enumerate(batches, start=1):
        vectors = network(batch.ids)
        error = cross_entropy(head(vectors), batch.classes, label_smoothing=SMOOTHING)
        drift = 1 - (vectors * batch.untuned).sum(dim=1).mean()
        optimiser.zero_grad()
        (error + drift).backward()
        optimiser.step()
        schedule.step()
        if step % 50 == 0:
            print(
                f"Step {step} of {len(batches)}: error {error:.2f}, drift {drift:.2f}", flush=True
            )


main()
