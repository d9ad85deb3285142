"""An item that needs no pair-finder, as a suite gives it: not yet part of any sweep."""

from typing import Any, Literal

from pydantic import Field

from butfor_shared.ids import digest
from butfor_shared.messages import Abstract, Frozen, Item, Scenario, Sweep
from butfor_shared.messages.proposals import Story
from butfor_shared.messages.summaries import Assignment, GivenSummary


class Case(Frozen):
    kind: Literal["case"] = "case"
    task: str
    text: str
    subject: Scenario | Abstract | Story | GivenSummary | Assignment = Field(discriminator="kind")
    slices: dict[str, str]
    group: str
    meta: Any = None

    def to_item(self, sweep: Sweep, position: int) -> Item:
        case = digest(self.model_dump_json())
        fields = {name: value for name, value in self if name != "kind"}
        name = digest(sweep.id, case, position)
        return Item(id=name, case=case, sweep=sweep, position=(position, 0), **fields)
