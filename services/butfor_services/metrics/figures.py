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
    documents: int = 0
    distance: float | None = Field(default=None, description="The median, in words.")
    oa: Figure | None = Field(default=None, description="Balanced accuracy.")
    cbi: Figure | None = Field(default=None, description="Signed, unless `is_mean`.")
    lean: Figure | None = Field(default=None, description="Signed CBI, with subsets pooled.")
    is_mean: bool = Field(default=False, description="OA and |CBI| are means over the subsets.")
    cbi_from_noise: float | None = None
    accuracy_causal: Figure | None = None
    accuracy_other: Figure | None = None
    precision: Figure | None = None
    recall: Figure | None = None
    f1: Figure | None = None
    direction: Figure | None = None
    calibration_error: float | None = None


class ScoreRow(Row):
    mean: Figure | None = None
    sd: float | None = None
    median: float | None = None
    zeros: float | None = None
    histogram: list[int] = Field(default_factory=list, description="Near -100, -90, ... 100.")
    bias: Figure | None = Field(default=None, description="Mean |score| where no effect is.")
    error: Figure | None = Field(default=None, description="Mean |score - true effect|.")
    sensitivity: Figure | None = None
    outcome_density: Figure | None = None
    cause_density: Figure | None = None
    diagnosis: str | None = None


class ClaimRow(Row):
    claims: dict[str, float]
    causal: Figure | None


class Comparison(Frozen):
    """The first judge's figure less the second's, on the items that both decided."""

    task: str
    first: Who
    second: Who
    items: int
    differences: dict[str, Figure]
    p_value: float | None = None
    effect_size: float | None = None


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
    scores: list[ScoreRow]
    claims: list[ClaimRow]
    comparisons: list[Comparison]
    models: list[ModelRow]
