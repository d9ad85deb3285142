from typing import Literal

from pydantic import Field

from butfor_shared.messages.base import Frozen

Method = Literal["direct", "cot", "adversarial", "vote", "potential-outcomes", "two-way", "yes-no"]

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
    models: tuple[str, ...] = Field(min_length=1)
    samples: int = Field(default=5, ge=1, le=1000)
    trials: int = Field(default=1, ge=1, le=100)
    exact: bool = False
    seed: int = 0
    max_tokens: int | None = None
    variants: tuple[Variant, ...] = (Variant(),)
