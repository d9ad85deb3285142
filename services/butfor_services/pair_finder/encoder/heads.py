"""One set of fitted weights: the tagger, the probe for faults, and the calibrated scorers."""

from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from .backbone import WIDTH
from .mentions import Mentions
from .scorer import Output, Scorer, pair_inputs, same_event
from .tagger import Tagger, Tags

WEIGHTS = Path(__file__).parent / "weights"

# The cells within which suites are balanced: a text's words, its mentions, and a pair's distance.
_BANDS = ((300, 600), (20, 40), (50, 200))
PIVOT_FEATURES = sum(len(edges) for edges in _BANDS) + 2

# Each style's score keeps a share of the other outputs, which steadies it.
BLENDS = {Output.NEWS: (0.6, 0.15, 0.25), Output.REPORT: (0.15, 0.7, 0.15)}


class Heads(nn.Module):
    mean: Tensor
    deviation: Tensor
    calibration: Tensor  # style: slope and intercept for the log odds of a link
    threshold: Tensor  # style: the probability that gave the best F1
    pivot: Tensor  # style: weights on `pivot_features`, for the log odds that give no bias

    def __init__(self) -> None:
        super().__init__()
        self.tagger = Tagger()
        self.fault = nn.Linear(WIDTH, 1)
        self.scorers = nn.ModuleList()
        styles = len(BLENDS)
        self.register_buffer("mean", torch.zeros(WIDTH))
        self.register_buffer("deviation", torch.ones(WIDTH))
        self.register_buffer("calibration", torch.zeros(styles, 2))
        self.register_buffer("threshold", torch.zeros(styles))
        self.register_buffer("pivot", torch.zeros(styles, PIVOT_FEATURES))

    @classmethod
    def load(cls, name: str, folder: Path = WEIGHTS) -> Self:
        """A scorer's file is named for the two sets whose topics it never saw."""
        files = sorted(path for path in folder.glob("*+*") if name in path.stem.split("+"))
        heads = cls()
        heads.load_state_dict(load_file(folder / f"{name}.safetensors"))
        for file in files:
            heads.scorers.append(scorer := Scorer())
            scorer.load_state_dict(load_file(file))
        return heads.eval().requires_grad_(False)

    def standardise(self, vectors: Tensor) -> Tensor:
        return (vectors.float() - self.mean) / self.deviation

    def tag(self, vectors: Tensor) -> Tags:
        tags: Tags = self.tagger(self.standardise(vectors)).sigmoid().tolist()
        return tags

    def blame(self, vectors: Tensor) -> list[float]:
        """How much each word reads like part of a root cause."""
        return list(self.fault(self.standardise(vectors)).sigmoid().flatten().tolist())

    def score(self, mentions: Mentions, style: Output) -> tuple[Tensor, Tensor]:
        """For every a and b: P(a causes b), and P(a and b are one event)."""
        inputs = pair_inputs(mentions, self.standardise(mentions.vectors))
        logits = torch.stack([scorer(inputs)[1] for scorer in self.scorers]).mean(0)
        linked, forward = link_odds(logits, style)
        slope, intercept = self.calibration[style]
        causes = (slope * linked + intercept).sigmoid() * forward.sigmoid()
        return causes.fill_diagonal_(0), same_event(logits).sigmoid()


def link_odds(logits: Tensor, style: Output) -> tuple[Tensor, Tensor]:
    """Log odds that a and b are linked, and that a is the cause if they are."""
    causes = logits[..., : Output.SAME] @ torch.tensor(BLENDS[style])
    return torch.logaddexp(causes, causes.T), causes - causes.T


def pivot_features(length: int, count: int, distances: Tensor, density: float) -> Tensor:
    """For each pair: a constant, the edges of bands that it reaches, and the log odds of `density`.

    That is the mean probability of the text's pairs, which differs much from story to story.
    """
    values = (torch.full_like(distances, length), torch.full_like(distances, count), distances)
    reached = [value >= edge for value, edges in zip(values, _BANDS, strict=True) for edge in edges]
    odds = torch.full(distances.shape, density).logit(1e-6)
    return torch.stack([torch.ones_like(odds), *reached, odds], dim=1)
