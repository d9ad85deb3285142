"""A summary of a source, and what the check finds in it."""

from typing import Literal

from pydantic import Field

from butfor_shared.messages.base import Frozen, is_unset
from butfor_shared.messages.documents import Block

Fault = Literal["overstated", "reversed", "unsupported"]
Status = Literal["supported", Fault]
FAULTS: tuple[Fault, ...] = ("overstated", "reversed", "unsupported")


class CheckedClaim(Frozen):
    """A sentence that says what caused what."""

    claim: str
    span: tuple[int, int] = Field(description="In the summary.")
    status: Status
    probability: float = Field(description="That the source supports it.")
    likeliest_fault: Fault = Field(description="Its status if the source doesn't.")
    quote: str = Field(description="The source's words that bear on it most.")
    quote_span: tuple[int, int]
    weaker: str | None = Field(default=None, description="If overstated: what the source bears.")
    p_factual: float | None = None
    p_counterfactual: float | None = None


class Checked(Frozen):
    summary: str
    claims: tuple[CheckedClaim, ...]
    root_cause: str | None = Field(description="The source's; null if it establishes none.")
    root_cause_kept: bool | None = Field(description="Whether the summary tells it.")

    @property
    def faulty(self) -> tuple[CheckedClaim, ...]:
        return tuple(claim for claim in self.claims if claim.status != "supported")

    @property
    def passed(self) -> bool:
        """Whether the source supports every claim."""
        return not self.faulty


class Summaries(Frozen):
    """Of the item's text. The item goes to the checker whenever some are unchecked."""

    blocks: tuple[Block, ...] = Field(default=(), exclude_if=is_unset, description="The source's.")
    root_causes: tuple[str, ...] | None = Field(
        default=None, description="The source's root cause, if it is known. Empty if it has none."
    )
    unchecked: tuple[str, ...] = ()
    checked: tuple[Checked, ...] = ()

    def check_of(self, summary: object) -> Checked | None:
        return next((checked for checked in self.checked if checked.summary == summary), None)


class GivenSummary(Summaries):
    """The user gives one summary."""

    kind: Literal["given-summary"] = "given-summary"


class Assignment(Summaries):
    """The models write the summaries."""

    kind: Literal["assignment"] = "assignment"


class CheckerError(Frozen):
    """The keyless check's own error on test claims, in percent. docs/accuracy.md has the method."""

    false_alarms: float = Field(description="Supported claims that it calls faulty.")
    misses: float = Field(description="Faulty claims that it passes.")


CHECKER_ERROR = CheckerError(false_alarms=6.4, misses=11.3)
