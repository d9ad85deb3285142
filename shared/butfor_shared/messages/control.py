"""The latest state of each sweep, each gateway and each account, which every replica reads."""

from typing import Literal

from pydantic import Field

from butfor_shared import topics
from butfor_shared.messages.base import Message


class SweepState(Message):
    kind: Literal["sweep"] = "sweep"
    sweep: str
    attempt: int
    stage: Literal["submitting", "submitted", "cancelled"]
    sent: int = Field(default=0, description="How many parts this attempt has published.")
    offsets: dict[str, int] = Field(description="Where its results start, by topic:partition.")
    max_cost: float | None = Field(default=None, description="US dollars, over all attempts.")
    asked: str | None = Field(
        default=None, description="A digest of its input, options and folder."
    )

    @property
    def topic(self) -> str:
        return topics.CONTROL

    @property
    def key(self) -> str:
        return f"sweep/{self.sweep}"


class GatewayState(Message):
    kind: Literal["gateway"] = "gateway"
    model: str
    identity: str = Field(description="Covers the settings that change the model's answers.")
    former_identity: str | None = Field(default=None, description="As release 0.2.0 gave it.")
    host: str | None = Field(description="Where it sends text. Nothing connects by this.")
    problem: str | None = Field(description="Why it is paused.")

    @property
    def topic(self) -> str:
        return topics.CONTROL

    @property
    def key(self) -> str:
        return f"gateway/{self.model}"


class Spending(Message):
    """One gateway replica's part of a sweep's spending, or of a day's. Amounts are US dollars."""

    kind: Literal["spending"] = "spending"
    account: str
    replica: str
    serial: int
    spent: float
    claimed: float = Field(description="The most that it may spend in all, without claiming more.")
    waiting: bool = Field(description="It asks the others to give back what they aren't using.")

    @property
    def topic(self) -> str:
        return topics.CONTROL

    @property
    def key(self) -> str:
        return f"spending/{self.account}/{self.replica}"
