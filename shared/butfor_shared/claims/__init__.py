"""Classes a headline or a sentence by the strength of its causal claim."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from butfor_shared.ids import digest
from butfor_shared.messages import Claim
from butfor_shared.messages.verdicts import CLAIMS

if TYPE_CHECKING:
    from butfor_shared.claims.models import Classifier

WEIGHTS = Path(__file__).parent / "weights"
RECORDED = WEIGHTS / "recorded.json"
"""What these weights make of the 6,000 headlines that Carro et al. recorded, by their keys."""
CAUSAL: tuple[Claim, ...] = ("conditional", "direct")


def classify(text: str) -> Claim:
    """The claim's strength, whatever its sign. The first call may block on a download."""
    return _recorded().get(key_of(text)) or classify_afresh(text)


def classify_all(texts: Sequence[str]) -> list[Claim]:
    """On every core."""
    from butfor_shared.inference import in_parallel

    load_classifier()
    return in_parallel(classify, texts)


def classify_afresh(text: str) -> Claim:
    """A text that is too long to read at once gets the strongest claim of any of its sentences."""
    if not any(map(str.isalpha, text)):
        return "none"
    pieces = load_classifier().probabilities(text)
    return CLAIMS[max((int(piece.argmax()) for piece in pieces), default=0)]


def key_of(text: str) -> str:
    return digest(" ".join(text.split()))[:12]


@cache
def load_classifier() -> "Classifier":
    from butfor_shared.claims.models import Classifier

    return Classifier(WEIGHTS)


@cache
def _recorded() -> dict[str, Claim]:
    keys: dict[Claim, list[str]] = orjson.loads(RECORDED.read_bytes())
    return {key: claim for claim in CLAIMS for key in keys[claim]}
