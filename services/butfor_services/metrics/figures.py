"""The figures of a sweep, as metrics.json holds them. Shares are percentages."""

from typing import Literal, NamedTuple

from pydantic import Field

from butfor_shared.messages import Frozen, Usage

ALL = "all"
Source = Literal["run", "ensemble", "samples", "reference"]


class Figure(Frozen):
    """A value with its 95% interval, which is null if there are too few documents for one."""

    value: float
    low: float | None = None
    high: float | None = None


class Who(NamedTuple):
    """Whose verdicts a row counts. All but `run` are worked out without any new call."""

    method: str
    models: tuple[str, ...] = ()
    variant: str = "default"
    source: Source = "run"
    samples: int | None = None


class Row(Frozen):
    """One judge on one subset, or on all of a task."""

    task: str
    subset: str
    method: str
    models: tuple[str, ...]
    variant: str
    source: Source
    samples: int | None
    verdicts: int
    undecided: float
    failed: float
    narrowed: float

    @property
    def who(self) -> Who:
        return Who(self.method, self.models, self.variant, self.source, self.samples)


class PairRow(Row):
    judged_causal: float | None = None
    causal_pairs: int = 0
    other_pairs: int = 0
    oa: Figure | None = Field(default=None, description="Balanced accuracy.")
    cbi: Figure | None = Field(default=None, description="Signed, unless `is_mean`.")
    is_mean: bool = Field(default=False, description="OA and |CBI| are means over the subsets.")
    cbi_from_noise: float | None = None
    accuracy_causal: Figure | None = None
    accuracy_other: Figure | None = None
    precision: Figure | None = None
    recall: Figure | None = None
    f1: Figure | None = None
    direction: Figure | None = None
    calibration_error: float | None = None


class Comparison(Frozen):
    """The first judge's figure less the second's, on the items that both decided."""

    task: str
    first: Who
    second: Who
    items: int
    differences: dict[str, Figure]


class ModelRow(Frozen):
    model: str
    answers: int = 0
    unreadable: float | None = None
    truncated: float | None = None
    sampled: dict[str, int] = Field(default_factory=dict, description="Answers by how they came.")
    calls: int = 0
    tokens: Usage = Usage()
    cost: float | None = Field(default=None, description="US dollars; null if unknown.")


class Metrics(Frozen):
    format: int = 1
    sweep: str
    complete: bool
    decided: int
    undecided: int
    failed: int
    failures: dict[str, int] = Field(description="The commonest reasons.")
    pairs: list[PairRow]
    comparisons: list[Comparison]
    models: list[ModelRow]
