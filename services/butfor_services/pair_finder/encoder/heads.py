"""One set of fitted weights: the tagger, the scorers and their calibration."""

from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from .backbone import WIDTH
from .mentions import Mentions
from .scorer import Output, Scorer, pair_inputs, same_event
from .tagger import Tagger, Tags

WEIGHTS = Path(__file__).parent / "weights"
CREDIT = (
    "Fitted on EventStoryLine 0.9 (Caselli and Vossen 2017, CC BY 3.0) "
    "and on butfor's model-labelled texts."
)

# The cells within which suites are balanced: a text's words, its mentions, and a pair's distance.
_BANDS = ((300, 600), (20, 40), (50, 200))
CELL_FEATURES = sum(len(edges) for edges in _BANDS) + 1

# Each style's score keeps a share of the other outputs, which steadies it.
BLENDS = {Output.NEWS: (0.6, 0.15, 0.25), Output.REPORT: (0.15, 0.7, 0.15)}


class Heads(nn.Module):
    mean: Tensor
    deviation: Tensor
    calibration: Tensor  # style: slope and intercept for the log odds of a link
    threshold: Tensor  # style: the probability that gave the best F1
    pivot: Tensor  # style: weights on `cells`, for the log odds at which verdicts are unbiased

    def __init__(self, members: int) -> None:
        super().__init__()
        self.tagger = Tagger()
        self.scorers = nn.ModuleList(Scorer() for _ in range(members))
        styles = len(BLENDS)
        self.register_buffer("mean", torch.zeros(WIDTH))
        self.register_buffer("deviation", torch.ones(WIDTH))
        self.register_buffer("calibration", torch.zeros(styles, 2))
        self.register_buffer("threshold", torch.zeros(styles))
        self.register_buffer("pivot", torch.zeros(styles, CELL_FEATURES))

    @classmethod
    def load(cls, name: str, folder: Path = WEIGHTS) -> Self:
        state = load_file(folder / f"{name}.safetensors")
        heads = cls(len({key.split(".")[1] for key in state if key.startswith("scorers.")}))
        heads.load_state_dict(state)
        return heads.eval().requires_grad_(False)

    def save(self, name: str, folder: Path = WEIGHTS) -> None:
        state = {key: value.half() for key, value in self.state_dict().items()}
        save_file(state, folder / f"{name}.safetensors", metadata={"credit": CREDIT})

    def standardise(self, vectors: Tensor) -> Tensor:
        return (vectors.float() - self.mean) / self.deviation

    def tag(self, vectors: Tensor) -> Tags:
        tags: Tags = self.tagger(self.standardise(vectors)).sigmoid().tolist()
        return tags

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


def cells(length: int, count: int, distances: Tensor) -> Tensor:
    """For each pair, a constant and the edges of bands that it reaches: pair, CELL_FEATURES."""
    values = (torch.full_like(distances, length), torch.full_like(distances, count), distances)
    reached = [value >= edge for value, edges in zip(values, _BANDS, strict=True) for edge in edges]
    return torch.stack([torch.ones_like(distances), *reached], dim=1).float()
