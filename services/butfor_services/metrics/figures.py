"""The figures of a sweep, as metrics.json holds them. Shares are percentages."""

from typing import Literal

from pydantic import Field

from butfor_shared.messages import Frozen, Usage
from butfor_shared.messages.audits import Assessment, JudgeId, Limits, Origin
from butfor_shared.messages.summaries import CheckerError

ALL = "all"
Effect = Literal["helped", "harmed", "mixed", "did nothing", "unclear"]


class Figure(Frozen):
    """A value with its 95% interval, which is null if there are too few documents for one."""

    value: float
    low: float | None = None
    high: float | None = None


class Row(Frozen):
    """One judge on one subset, or on all of a task."""

    task: str
    subset: str
    method: str
    models: tuple[str, ...]
    variant: str
    source: Origin
    samples: int | None
    verdicts: int
    undecided: float
    failed: float
    narrowed: float

    @property
    def judge(self) -> JudgeId:
        return JudgeId(self.method, self.models, self.variant, self.source, self.samples)


class PairRow(Row):
    judged_causal: float | None = None
    labelled: int = Field(default=0, description="Verdicts on labelled pairs, decided or not.")
    found: int = Field(default=0, description="Verdicts that are causal, and rightly so.")
    missed: int = 0
    invented: int = 0
    rejected: int = Field(default=0, description="Verdicts that are not causal, and rightly so.")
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
    causal: Figure | None = Field(description="It omits experiments, unless there are only those.")
    sensitivity: Figure | None = Field(default=None, description="How much more on experiments.")


class SummaryRow(Row):
    """Each share is of the summaries that have one or more such claims."""

    claims: int
    faulty: Figure | None
    unsupported: Figure | None
    overstated: Figure | None
    reversed: Figure | None
    kept: Figure | None = Field(description="Those that tell the root cause, where there is one.")


class Comparison(Frozen):
    """The second judge's figures less the first's, on the items that both decided."""

    task: str
    first: JudgeId
    second: JudgeId
    items: int
    changes: dict[str, Figure]
    p_value: float | None = None
    effect_size: float | None = None


class Shift(Frozen):
    """How one figure moved. The interval allows for every other claim made with it."""

    figure: str
    suites: tuple[str, ...]
    subset: str | None
    before: float | None
    after: float | None
    low: float = Field(description="Of `after` less `before`, under any reading, as is `high`.")
    high: float
    beyond_noise: bool
    better: bool | None = Field(description="Null if it is shown neither better nor worse.")


class Change(Frozen):
    """What a remedy did to the plain question, or what changed from one run to a later one."""

    kind: Literal["remedy", "run"]
    first: JudgeId
    second: JudgeId
    items: int = Field(description="Those that both were asked about. No other is counted.")
    only_first: int
    only_second: int
    changed: int = Field(description="Items on which the two differ.")
    effect: Effect
    statements: list[str]
    shifts: list[Shift]


class ModelRow(Frozen):
    model: str
    answers: int = 0
    unreadable: float | None = None
    truncated: float | None = None
    refused: float | None = None
    hedged: float | None = None
    snapshots: list[str] = Field(default_factory=list, description="As its provider named it.")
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
    limits: Limits = Limits()
    assessments: list[Assessment] = Field(default_factory=list)
    changes: list[Change] = Field(default_factory=list)
    pairs: list[PairRow]
    scores: list[ScoreRow]
    claims: list[ClaimRow]
    summaries: list[SummaryRow] = Field(default_factory=list)
    checker_error: CheckerError | None = Field(default=None, description="Behind `summaries`.")
    comparisons: list[Comparison]
    models: list[ModelRow]

    @property
    def rows(self) -> list[Row]:
        return [*self.pairs, *self.scores, *self.claims, *self.summaries]
