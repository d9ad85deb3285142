from operator import not_
from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from butfor_shared.messages.audits import JudgeId
from butfor_shared.messages.base import Frozen, is_unset
from butfor_shared.messages.calibrations import Calibration
from butfor_shared.messages.categories import Category

Method = Literal[
    "direct",
    "cot",
    "adversarial",
    "vote",
    "potential-outcomes",
    "two-way",
    "actual-cause",
    "yes-no",
    "encoder",
    "calibrated",
    "cautious",
    "rewrite",
    "check",
]

NEED_NO_MODEL: set[Method] = {"encoder", "calibrated", "check"}
TEMPERATURE = 0.7
"""The temperature at which Zhao et al. sample."""


class Variant(Frozen):
    """A named set of templates that replace the built-in ones of the same name."""

    name: str = "default"
    templates: dict[str, str] = Field(default_factory=dict)


class Sweep(Frozen):
    """What a run chose. It travels with the work, so services hold no settings per run."""

    id: str
    attempt: int = Field(default=0, description="Goes up when failed items are sent again.")
    methods: tuple[Method, ...] = Field(min_length=1)
    models: tuple[str, ...]
    samples: int = Field(default=5, ge=1, le=1000)
    trials: int = Field(default=1, ge=1, le=100)
    exact: bool = False
    seed: int = 0
    max_tokens: int | None = None
    variants: tuple[Variant, ...] = (Variant(),)
    calibration: Calibration = Calibration()
    budget: float = Field(default=80, ge=0, description="Pairs to ask about, per 1,000 words.")
    base_rate: float | None = Field(
        default=None,
        gt=0,
        lt=1,
        exclude_if=is_unset,
        description="The share of given pairs that the encoder is told are causal.",
    )
    held_out: bool = Field(
        default=False,
        exclude_if=is_unset,
        description="Whether groups are EventStoryLine topics, for weights that never saw them.",
    )
    categories: tuple[Category, ...] = Field(
        default=(), exclude_if=is_unset, description="Of root causes, if not the default ones."
    )
    system: str = Field(default="", exclude_if=not_, description="The system prompt.")
    stopped: tuple[JudgeId, ...] = Field(
        default=(), exclude_if=is_unset, description="Judges that are settled, and asked no more."
    )

    @field_validator("models")
    @classmethod
    def _require_models(cls, models: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if not models and not NEED_NO_MODEL.issuperset(info.data.get("methods", ())):
            raise ValueError("these methods need at least one model")
        return models
