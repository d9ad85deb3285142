from typing import Any, Literal, get_args

from pydantic import Field

from butfor_shared import topics
from butfor_shared.messages.base import Message, is_unset
from butfor_shared.messages.calibrations import Scores
from butfor_shared.messages.proposals import Revision
from butfor_shared.messages.questions import Answer, Spans
from butfor_shared.messages.summaries import Checked
from butfor_shared.messages.sweeps import Method

Claim = Literal["none", "correlational", "conditional", "direct"]
CLAIMS: tuple[Claim, ...] = get_args(Claim)
"""The weakest first."""


class Verdict(Message):
    """One judge's decision on one item. The first with an id that isn't `failed` wins."""

    kind: Literal["verdict"] = "verdict"
    id: str
    sweep: str
    task: str
    item: str
    case: str = Field(description="The same for this item in every sweep.")
    method: Method
    models: tuple[str, ...]
    variant: str = "default"
    trial: int = 0
    attempt: int = 0
    status: Literal["decided", "undecided", "failed"]
    reason: str | None = Field(default=None, description="Why it is undecided or failed.")
    slices: dict[str, str] = Field(default_factory=dict)
    narrowed: bool = Field(default=False, description="A model saw only part of the passage.")

    document: str | None = None
    version: str | None = Field(default=None, exclude_if=is_unset, description="The document's.")
    a: str | None = None
    b: str | None = None
    a_text: str | None = None
    b_text: str | None = None
    a_label: str | None = None
    b_label: str | None = None
    a_span: tuple[int, int] | None = None
    b_span: tuple[int, int] | None = None
    distance: int | None = None
    causal: bool | None = None
    cause: str | None = None
    effect: str | None = None
    probability: float | None = None
    p_factual: float | None = None
    p_counterfactual: float | None = None
    delta_p: float | None = None
    backups: Spans = Field(
        default=(),
        exclude_if=is_unset,
        description="What else would have brought the effect about.",
    )
    p_held: float | None = Field(
        default=None, exclude_if=is_unset, description="`p_counterfactual`, with those held fixed."
    )
    could_be: tuple[float, float] | None = Field(
        default=None,
        exclude_if=is_unset,
        description="If some samples were unreadable: the least and the most that `score`, or"
        " `causal` as 0 or 100, could be under any reading of them.",
    )
    revision: Revision | None = Field(default=None, exclude_if=is_unset)
    label: bool | None = None
    label_cause: str | None = None

    score: float | None = None
    truth: float | None = None
    headline: str | None = None
    claim: Claim | None = None
    checked: Checked | None = Field(default=None, exclude_if=is_unset)

    position: tuple[int, int] = (0, 0)
    group: str | None = None
    meta: Any = None
    scores: Scores | None = None
    answers: tuple[Answer, ...] = ()

    @property
    def topic(self) -> str:
        return topics.VERDICTS

    @property
    def key(self) -> str:
        return self.item
