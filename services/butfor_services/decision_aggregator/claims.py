"""What a headline claims."""

from typing import Any

from butfor_shared.claims import CAUSAL, classify

__all__ = ["claim_in", "classify"]


def claim_in(headline: str) -> dict[str, Any]:
    """A verdict's fields. A hedged effect counts as causal, as it does for Carro et al."""
    claim = classify(headline)
    return {"headline": headline, "claim": claim, "causal": claim in CAUSAL}
