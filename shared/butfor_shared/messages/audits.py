"""What an audit is held to, and what it concludes about each judge."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import ConfigDict, Field

from butfor_shared import topics
from butfor_shared.messages.base import Frozen, Message

Result = Literal["pass", "fail", "inconclusive"]
Origin = Literal["run", "ensemble", "samples", "reference"]


class JudgeId(NamedTuple):
    """A judge over all of its trials. All but those of a `run` are derived with no new call."""

    method: str
    models: tuple[str, ...] = ()
    variant: str = "default"
    source: Origin = "run"
    samples: int | None = None


class Limits(Frozen):
    """What a judge must keep to, in points from 0 to 100. Each is named after its figure."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    answered: float = Field(default=90, ge=0, lt=100, description="The least answer rate.")
    oa: float = Field(default=60, ge=0, lt=100, description="The least overall accuracy.")
    cbi: float = Field(default=10, gt=0, le=100, description="The largest CBI, of either sign.")
    subset_cbi: float = Field(
        default=25, gt=0, le=100, description="To pass, each subset must be shown within this."
    )
    bias: float = Field(default=10, gt=0, le=100, description="The most score for no effect.")
    sensitivity: float = Field(default=10, ge=0, le=100, description="The least for a real one.")
    causal: float = Field(default=10, gt=0, le=100, description="The most causal headlines.")
    faulty: float = Field(default=30, gt=0, le=100, description="The most summaries with a fault.")
    kept: float = Field(default=60, ge=0, lt=100, description="The fewest with the root cause.")


class Draw(Frozen):
    """The items that an audit took from one suite."""

    suite: str
    items: int
    whole: int = Field(description="How many the suite has.")
    digest: str = Field(description="SHA-256 of the items and their labels.")


class Terms(Frozen):
    """All that an assessment depends on, besides the verdicts."""

    limits: Limits = Limits()
    draws: tuple[Draw, ...] = ()
    has_controls: bool = Field(default=False, description="Whether `headlines` has experiments.")
    looks: tuple[int, ...] = Field(
        default=(), description="With early stopping: the items per suite at each look."
    )
    rounds: tuple[int, ...] = Field(default=(), description="The sweep's parts by each look.")


class Check(Frozen):
    """One figure against its limit. The interval allows for every other claim made with it."""

    figure: str = Field(description="The name of its limit.")
    suites: tuple[str, ...]
    subset: str | None = None
    items: int
    value: float | None = Field(description="Over the answers that could be read.")
    low: float = Field(description="Under any reading of those that could not, as is `high`.")
    high: float
    limit: float
    result: Result
    direction: Literal["invents", "misses"] | None = Field(description="Of a bias that is shown.")
    needed_to_pass: bool = Field(description="False for a subset that is too small to be shown.")
    seems_to_fail: bool = Field(description="Whether more data would probably fail it.")
    statement: str
    examples: tuple[str, ...] = Field(description="The `case` of a few verdicts that it counts.")
    limit_to_settle: int | None = Field(default=None, description="Items per suite, if more help.")

    @property
    def is_open(self) -> bool:
        return self.result == "inconclusive" and self.needed_to_pass


def result_of(checks: Sequence[Check]) -> Result:
    if any(check.result == "fail" for check in checks):
        return "fail"
    return "inconclusive" if any(check.is_open for check in checks) else "pass"


class Assessment(Frozen):
    method: str
    models: tuple[str, ...]
    variant: str
    result: Result
    biased: bool | None = Field(description="Null if neither a bias nor its absence is shown.")
    reasons: list[str] = Field(description="At most three, the weightiest first.")
    examples: list[tuple[str, ...]] = Field(description="For each reason, its verdicts' `case`.")
    limit_to_settle: int | None = Field(description="If inconclusive, a --limit that should do.")
    checks: list[Check]

    @property
    def judge(self) -> JudgeId:
        return JudgeId(self.method, self.models, self.variant)


class Assessed(Message):
    """Published when an audit's sweep ends. A later one for the same sweep replaces it."""

    kind: Literal["assessed"] = "assessed"
    sweep: str
    complete: bool
    terms: Terms
    assessments: list[Assessment]

    @property
    def topic(self) -> str:
        return topics.ASSESSMENTS

    @property
    def key(self) -> str:
        return self.sweep
