"""The entries of the user's file of corrections."""

from pathlib import Path
from typing import Self

from pydantic import ConfigDict, ValidationError, model_validator

from butfor_shared.errors import BadInput, explain
from butfor_shared.messages import Frozen, Role
from butfor_shared.messages.graphs import Corrected
from butfor_shared.user_files import read_list

NONE = "none"
"""As a root cause or a group: the report has none."""


class Correction(Frozen):
    """One entry of the file. It may change several things in its report."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, str_min_length=1)

    report: str
    root_cause: str | None = None
    event: str | None = None
    role: Role | None = None
    link: tuple[str, str] | None = None
    unlink: tuple[str, str] | None = None
    category: str | None = None
    group: str | None = None

    @model_validator(mode="after")
    def _require_a_change(self) -> Self:
        if (self.event is None) != (self.role is None):
            raise ValueError("give `event` and `role` together")
        if not self.kinds:
            raise ValueError("give root_cause, event and role, link, unlink, category or group")
        return self

    @property
    def kinds(self) -> list[Corrected]:
        changes: dict[Corrected, object] = {
            "root-cause": self.root_cause,
            "role": self.role,
            "link": self.link or self.unlink,
            "category": self.category,
            "group": self.group,
        }
        return [kind for kind, change in changes.items() if change]


def read_corrections(file: Path) -> list[Correction]:
    corrections, problems = [], []
    for number, entry in enumerate(read_list(file), start=1):
        try:
            corrections.append(Correction.model_validate(entry))
        except ValidationError as error:
            problems += [f"{file}, entry {number}: {line}" for line in explain(error)]
    if problems:
        raise BadInput(*problems)
    return corrections
