"""python -m training.statements.fit --data DIR: writes the weights that read raw reports."""

import argparse
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import filterfalse
from pathlib import Path
from zlib import crc32

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from butfor_services.pair_finder.statements.heads import Heads
from butfor_services.pair_finder.statements.model import (
    BACKBONE,
    WEIGHTS,
    load_reader,
    load_windows,
)
from butfor_services.pair_finder.statements.reading import Reader, Reading
from butfor_services.pair_finder.statements.windows import Window
from training.statements.labels import real_reports, written_reports
from training.statements.losses import report_loss
from training.statements.network import Network
from training.statements.pairs import fit_pairs
from training.statements.probes import fit_certainty, fit_unknown
from training.statements.reports import Report

UPDATED_LAYERS, REPORTS_PER_STEP = 9, 3
BACKBONE_RATE, HEADS_RATE = 5e-4, 1.5e-3
JOINT_SCHEDULE, HEADS_SCHEDULE = ((0, 0.18, 1), (0.02, 1, 0.71)), ((0, 0.03, 1), (0, 1, 0))
"""How far through the fit, and the share of the learning rate there."""
HEADS_PASSES, WITHOUT_HEADINGS = 3, 0.25


def is_left_out(report: Report) -> bool:
    """A sixth of the real reports serve only to fit the root causes' probabilities."""
    return crc32(report.id.encode()) % 6 == 0


def fit_backbone(reports: Sequence[Report]) -> Network:
    """One pass. Two more made it surer of itself on other organisations' reports, and no better."""
    network, windows = Network(BACKBONE.name, BACKBONE.revision, UPDATED_LAYERS), load_windows()
    updates = [weights for weights in network.backbone.parameters() if weights.requires_grad]
    groups = [(updates, BACKBONE_RATE), (list(network.layers.parameters()), HEADS_RATE)]
    loss = partial(report_loss, network.heads, network, windows)
    _descend(loss, list(_versions(reports, without_cause=0.3)), groups, JOINT_SCHEDULE)
    return network


def fit_heads(layers: nn.ModuleDict, reader: Reader, reports: Sequence[Report]) -> None:
    """The heads settle on what the backbone gives as it will really run, in eight bits."""

    def words_of(window: Window) -> Tensor:
        return torch.from_numpy(window.averages() @ reader.backbone(window.ids))

    heads = Heads(dict(layers.named_parameters()), torch)
    loss = partial(report_loss, heads, words_of, reader.windows)
    versions = HEADS_PASSES * list(_versions(reports, without_cause=1))
    _descend(loss, versions, [(list(layers.parameters()), HEADS_RATE / 2)], HEADS_SCHEDULE)


def fit_last_heads(
    layers: nn.ModuleDict, reader: Reader, reports: Sequence[Report], left_out: Sequence[Report]
) -> dict[str, Tensor]:
    """Every head's weights, with those that rest on the other heads' output fitted in turn."""
    weights = dict(layers.state_dict())
    readings = _read(reader, weights, reports)
    weights |= fit_pairs(readings) | fit_unknown(readings)
    return weights | fit_certainty(_read(reader, weights, left_out))


def save(weights: Mapping[str, Tensor], file: Path) -> None:
    file.parent.mkdir(exist_ok=True)
    save_file({name: values.detach().half().contiguous() for name, values in weights.items()}, file)


def _read(
    reader: Reader, weights: Mapping[str, Tensor], reports: Sequence[Report]
) -> list[tuple[Report, Reading]]:
    heads = Heads({name: values.numpy() for name, values in weights.items()}, np)
    read = replace(reader, heads=heads).read
    return [(r, reading) for r in reports if (reading := read(r.text, r.blocks))]


def _descend(
    loss_of: Callable[[Report], Tensor | None],
    reports: list[Report],
    groups: list[tuple[list[nn.Parameter], float]],
    schedule: Sequence[Sequence[float]],
) -> None:
    """`groups` are weights with their learning rate."""
    optimiser = torch.optim.AdamW([{"params": w} for w, _ in groups], weight_decay=0.05, fused=True)
    random.shuffle(reports)
    for number, report in enumerate(reports):
        if (loss := loss_of(report)) is not None:
            loss.backward()
        if (number + 1) % REPORTS_PER_STEP == 0:
            for group, (_, rate) in zip(optimiser.param_groups, groups, strict=True):
                group["lr"] = rate * float(np.interp(number / len(reports), *schedule))
            nn.utils.clip_grad_norm_([each for weights, _ in groups for each in weights], 5)
            optimiser.step()
            optimiser.zero_grad()


def _versions(reports: Sequence[Report], without_cause: float) -> Iterator[Report]:
    """That share of them come again, with the cause cut out."""
    for report in reports:
        yield report.without_headings() if random.random() < WITHOUT_HEADINGS else report
        if report.cut and report.root_causes and random.random() < without_cause:
            yield report.without_cause()


def _remembering(reader: Reader) -> Reader:
    states = cache(lambda ids: reader.backbone(list(ids)).astype(np.float16))
    return replace(reader, backbone=lambda ids: states(tuple(ids)).astype(np.float32))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    real = list(real_reports("fit", arguments.data))
    training = [*filterfalse(is_left_out, real), *written_reports()]
    random.seed(0)
    torch.manual_seed(0)
    network = fit_backbone(training)
    save(network.updates(), arguments.out / "updates.safetensors")
    save(network.layers.state_dict(), arguments.out / "heads.safetensors")
    reader = _remembering(load_reader(arguments.out))
    fit_heads(network.layers, reader, training)
    heads = fit_last_heads(network.layers, reader, training, list(filter(is_left_out, real)))
    save(heads, arguments.out / "heads.safetensors")
