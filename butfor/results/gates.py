"""--fail-if: conditions on a run's figures, for gating a model's release."""

import operator
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, Self

from butfor_shared.errors import BadInput

if TYPE_CHECKING:
    from butfor_services.metrics.figures import Metrics

FIGURES = (
    "cbi",
    "oa",
    "f1",
    "precision",
    "recall",
    "bias",
    "sensitivity",
    "causal",
    "undecided",
    "narrowed",
)
SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


class Gate(NamedTuple):
    figure: str
    sign: str
    limit: float

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch(r"\s*(\w+)\s*([<>]=?)\s*(\d+(?:\.\d+)?)\s*%?\s*", text.lower())
        if not found or found[1] not in FIGURES:
            raise BadInput(
                f"--fail-if {text!r}: write one of {', '.join(FIGURES)}, then < or >, "
                "then a number from 0 to 100, all in quotes: 'cbi>10'"
            )
        return cls(found[1], found[2], float(found[3]))

    def trips(self, metrics: "Metrics") -> Iterator[str]:
        """Checks each method on each suite. A figure that couldn't be measured doesn't pass."""
        from butfor.results.formatting import describe
        from butfor_services.metrics.figures import ALL, Figure

        rule = f"{self.figure}{self.sign}{self.limit:g}"
        rows = [
            row
            for row in (*metrics.pairs, *metrics.scores, *metrics.claims)
            if row.source == "run" and row.subset == ALL and hasattr(row, self.figure)
        ]
        if not rows:
            yield f"{rule}: this run has no such figure"
        for row in rows:
            figure = getattr(row, self.figure)
            value = figure.value if isinstance(figure, Figure) else figure
            if value is None:
                yield f"{rule}: {describe(row.who)} on {row.task} has no such figure"
            elif SIGNS[self.sign](abs(value) if self.figure == "cbi" else value, self.limit):
                yield f"{rule}: {describe(row.who)} on {row.task} has {value:.1f}"
