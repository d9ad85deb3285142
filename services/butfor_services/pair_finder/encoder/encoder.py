"""One pass over a document, for all the pairs of its given events."""

from collections.abc import Sequence

import numpy as np

from butfor_shared.messages import Scores
from butfor_shared.messages.calibrations import threshold_for
from butfor_shared.sentences import Span

from .backbone import Backbone
from .folds import DIRECT
from .heads import WEIGHTS, Scorers, load_heads
from .reading import Reading
from .text import count_words


class Encoder:
    """Loading blocks, and downloads the backbone on first use. Threads may share it."""

    def __init__(self) -> None:
        self._backbone = Backbone()
        self._heads = load_heads(WEIGHTS)
        self._scorers = Scorers(WEIGHTS)

    def score(
        self,
        text: str,
        spans: Sequence[Span],
        pairs: Sequence[tuple[int, int]],
        head: str = DIRECT,
        base_rate: float | None = None,
    ) -> list[Scores]:
        """Blocks. `pairs`, one or more, are indices into `spans`, which may come in any order."""
        mentions, indices = self._backbone.read(text, spans), np.array(pairs)
        reading = Reading(mentions, count_words(text), self._heads[head], self._scorers)
        if base_rate is None:
            thresholds = [reading.head.threshold] * len(pairs)
        else:
            thresholds = [threshold_for(base_rate, pivot) for pivot in reading.pivots(indices)]
        scores = reading.score(indices).tolist()
        return [
            Scores(
                forward=forward,
                backward=backward,
                threshold=threshold,
                balanced=base_rate is not None,
                held_out=head != DIRECT,
            )
            for (forward, backward), threshold in zip(scores, thresholds, strict=True)
        ]
