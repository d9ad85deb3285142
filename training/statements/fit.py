"""python -m training.statements.fit --data DIR: writes the weights that read raw reports."""

import argparse
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import filterfalse
from pathlib import Path
from zlib import crc32

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from butfor_services.pair_finder.statements.heads import LAYERS, SECOND_LAYERS, Heads
from butfor_services.pair_finder.statements.model import (
    WEIGHTS,
    load_reader,
    load_rereader,
    load_windows,
)
from butfor_services.pair_finder.statements.reading import Reader, Reading
from butfor_services.pair_finder.statements.windows import Window
from training.statements import rereading
from training.statements.descent import descend
from training.statements.labels import real_reports, written_reports
from training.statements.losses import report_loss
from training.statements.network import Network
from training.statements.pairs import fit_pairs
from training.statements.probes import fit_certainty, fit_unknown
from training.statements.reports import Report

BACKBONE_RATE, HEADS_RATE = 7e-4, 1.5e-3
HEADS_PASSES, SOFTWARE_REPEATS, WITHOUT_HEADINGS = 2, 3, 0.25


def is_left_out(report: Report) -> bool:
    """A sixth of the real reports serve only to fit the root causes' probabilities."""
    return crc32(report.id.encode()) % 6 == 0


def is_software(report: Report) -> bool:
    """Real post-mortems are the scarcest kind, so they are read more often than the rest."""
    return report.id.startswith("post-mortems")


def fit_first_reading(reports: Sequence[Report]) -> Network:
    reports = [*reports, *filter(is_software, reports)]
    network = Network(LAYERS)
    heads = Heads(dict(network.layers.named_parameters()), torch)
    loss = partial(report_loss, heads, network, load_windows())
    descend(loss, list(versions(reports, without_cause=0.15)), _rates(network), per_step=2)
    return network


def fit_heads(layers: nn.ModuleDict, reader: Reader, reports: Sequence[Report]) -> None:
    """The heads settle on what the backbone gives as it will really run, in eight bits."""

    def states_of(window: Window) -> Tensor:
        return torch.from_numpy(reader.backbone(window.ids))

    heads = Heads(dict(layers.named_parameters()), torch)
    loss = partial(report_loss, heads, states_of, reader.windows)
    rates = [(list(layers.parameters()), HEADS_RATE / 2)]
    descend(loss, HEADS_PASSES * list(reports), rates, per_step=3)


def fit_second_reading(readings: Sequence[tuple[Report, Reading]]) -> Network:
    """Only real reports serve, since it then errs in other places than the first."""
    network = Network(rereading.LAYERS)
    real = [pair for pair in readings if not pair[0].is_written]
    software = [pair for pair in real if is_software(pair[0])]
    loss = partial(rereading.rereading_loss, network)
    descend(loss, [*real, *SOFTWARE_REPEATS * software], _rates(network), per_step=4)
    return network


def versions(reports: Sequence[Report], without_cause: float) -> Iterator[Report]:
    """That share of them come again, with the cause cut out."""
    for report in reports:
        yield report.without_headings() if random.random() < WITHOUT_HEADINGS else report
        if report.cut and report.root_causes and random.random() < without_cause:
            yield report.without_cause()


def read(
    reader: Reader, weights: Mapping[str, Tensor], reports: Sequence[Report]
) -> list[tuple[Report, Reading]]:
    heads = Heads({name: values.numpy() for name, values in weights.items()}, np)
    reader = replace(reader, heads=heads)
    return [(r, reading) for r in reports if (reading := reader.read(r.text, r.blocks))]


def remembering(reader: Reader) -> Reader:
    states = cache(lambda ids: reader.backbone(list(ids)).astype(np.float16))
    return replace(reader, backbone=lambda ids: states(tuple(ids)).astype(np.float32))


def save(weights: Mapping[str, Tensor], file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    save_file({name: values.detach().half().contiguous() for name, values in weights.items()}, file)


def _rates(network: Network) -> list[tuple[list[nn.Parameter], float]]:
    updates = [weights for weights in network.backbone.parameters() if weights.requires_grad]
    return [(updates, BACKBONE_RATE), (list(network.layers.parameters()), HEADS_RATE)]


def main(data: Path, out: Path) -> None:
    real = list(real_reports("fit", data))
    training = [*filterfalse(is_left_out, real), *written_reports()]
    random.seed(0)
    np.random.seed(0)
    torch.manual_seed(0)

    first = fit_first_reading(training)
    save(first.backbone.updates(), out / "first-updates.safetensors")
    save(first.layers.state_dict(), out / "first-heads.safetensors")
    reader = remembering(load_reader(out))
    varied = list(versions(training, without_cause=0.4))
    fit_heads(first.layers, reader, varied)
    heads = dict(first.layers.state_dict())
    readings = read(reader, heads, varied)
    heads |= fit_pairs(readings) | fit_unknown(readings)

    second = fit_second_reading(read(reader, heads, varied))
    save(second.backbone.updates(), out / "second-updates.safetensors")
    shipped = nn.ModuleDict({name: second.layers[name] for name in SECOND_LAYERS})
    save(shipped.state_dict(), out / "second-heads.safetensors")

    left_out = read(reader, heads, list(filter(is_left_out, real)))
    heads |= fit_certainty([(r, load_rereader(out).reread(reading)) for r, reading in left_out])
    save(heads, out / "first-heads.safetensors")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    main(arguments.data, arguments.out)
