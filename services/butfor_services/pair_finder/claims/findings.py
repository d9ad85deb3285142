"""The fitted model that holds a claim against a few of a source's sentences."""

from functools import cache
from pathlib import Path

from butfor_shared.claims.models import ENTAILMENT, Head, Tokens
from butfor_shared.inference import Network, Recipe

FINDINGS = ("supported", "suspected", "associated", "reversed", "unsupported")
"""A claim is overstated where its source only suspects it, or only reports an association."""
WEIGHTS = Path(__file__).parent / "weights"


class ClaimModel:
    def __init__(self, weights: Path) -> None:
        recipe = Recipe(updates=weights / "updates.safetensors", classifier=True)
        self._network = Network(ENTAILMENT, recipe)
        self._head = Head(weights / "head.safetensors")
        self.tokens = Tokens()

    def probabilities(self, evidence: list[int], claim: str) -> dict[str, float]:
        pooled = self._network.run(self.tokens.of_pair(evidence, claim)).pooled
        assert pooled is not None
        return dict(zip(FINDINGS, self._head(pooled).tolist(), strict=True))


@cache
def load_claim_model(weights: Path = WEIGHTS) -> ClaimModel:
    """Blocks, and downloads the backbone on first use."""
    return ClaimModel(weights)
