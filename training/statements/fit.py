"""python -m training.statements.fit --data DIR: writes the weights that read raw reports."""

import argparse
import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from zlib import crc32

import torch
from safetensors.torch import save_file
from torch import Tensor

from butfor_services.pair_finder.statements.model import BACKBONE, WEIGHTS, load_windows
from training.statements.certainty import fit_certainty
from training.statements.labels import real_reports, written_reports
from training.statements.losses import report_loss
from training.statements.network import Network
from training.statements.reports import Report

EPOCHS, UPDATED_LAYERS, REPORTS_PER_STEP = 3, 9, 3
BACKBONE_RATE, HEADS_RATE, WARM_UP = 5e-4, 1.5e-3, 0.06
WITHOUT_HEADINGS, WITHOUT_CAUSE = 0.25, 0.3
"""How often a report is read with no headings, and how often again with its cause cut out."""


def is_left_out(report: Report) -> bool:
    """A sixth of the real reports serve only to fit the root causes' probabilities."""
    return crc32(report.id.encode()) % 6 == 0


def fit(reports: Sequence[Report]) -> Network:
    random.seed(0)
    torch.manual_seed(0)
    network, windows = Network(BACKBONE.name, BACKBONE.revision, UPDATED_LAYERS), load_windows()
    updates = [weights for weights in network.backbone.parameters() if weights.requires_grad]
    groups = [{"params": updates}, {"params": network.layers.parameters()}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    for epoch in range(EPOCHS):
        versions = list(_versions(reports))
        random.shuffle(versions)
        for number, report in enumerate(versions):
            if (loss := report_loss(network, windows, report)) is not None:
                loss.backward()
            if (number + 1) % REPORTS_PER_STEP == 0:
                done = (epoch + number / len(versions)) / EPOCHS
                share = min(done / WARM_UP + 0.02, (1 - done) / (1 - WARM_UP))
                for group, rate in zip(groups, (BACKBONE_RATE, HEADS_RATE), strict=True):
                    group["lr"] = rate * share
                torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
                optimiser.step()
                optimiser.zero_grad()
        print(f"Epoch {epoch + 1} of {EPOCHS}", flush=True)
    return network


def save(
    updates: Mapping[str, Tensor], heads: Mapping[str, Tensor], left_out: list[Report], folder: Path
) -> None:
    folder.mkdir(exist_ok=True)
    _save_halved(updates, folder / "updates.safetensors")
    unfitted = {"certainty.weight": torch.zeros(1, 2), "certainty.bias": torch.zeros(1)}
    _save_halved({**heads, **unfitted}, folder / "heads.safetensors")
    _save_halved({**heads, **fit_certainty(folder, left_out)}, folder / "heads.safetensors")


def _save_halved(weights: Mapping[str, Tensor], file: Path) -> None:
    save_file({name: values.detach().half().contiguous() for name, values in weights.items()}, file)


def _versions(reports: Sequence[Report]) -> Iterator[Report]:
    for report in reports:
        yield report.without_headings() if random.random() < WITHOUT_HEADINGS else report
        if report.cut and report.root_causes and random.random() < WITHOUT_CAUSE:
            yield report.without_cause()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    real = list(real_reports("fit", arguments.data))
    fitted = fit([*(report for report in real if not is_left_out(report)), *written_reports()])
    left_out = list(filter(is_left_out, real))
    save(fitted.updates(), fitted.layers.state_dict(), left_out, arguments.out)
