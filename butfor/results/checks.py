"""Shows checked summaries: as rows, and as counts that can fail a build."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

from butfor.results.spreadsheet import to_csv
from butfor_shared.errors import BadInput
from butfor_shared.messages import Verdict
from butfor_shared.messages.summaries import FAULTS, Checked

COLUMNS = ("claim", "status", "quote", "weaker", "probability")
MODELS_COLUMNS = ("p_factual", "p_counterfactual")
LEFT_OUT = "left-out"
COUNTS = ("faulty", *FAULTS, LEFT_OUT)


def rows(name: str, checked: Checked, columns: Sequence[str]) -> Iterator[list[object]]:
    for claim in checked.claims:
        yield [name, *(getattr(claim, column) for column in columns)]


def claims_csv(verdicts: Iterable[Verdict]) -> str:
    """The rows that `check` prints, from its run folder."""
    columns = (*COLUMNS, *MODELS_COLUMNS)
    table: list[Sequence[object]] = [["id", *columns]]
    for verdict in verdicts:
        if verdict.checked:
            table += rows(verdict.group or "", verdict.checked, columns)
    return to_csv(table).rstrip()


def count(checks: Iterable[Checked]) -> Counter[str]:
    """Claims by status, and the summaries that leave the root cause out."""
    counts = Counter[str]()
    for checked in checks:
        counts.update(claim.status for claim in checked.claims)
        counts.update(summaries=1, claims=len(checked.claims), faulty=len(checked.faulty))
        counts[LEFT_OUT] += checked.root_cause_kept is False
    return counts


def describe(counts: Counter[str]) -> str:
    claims = f"{counts['claims']:,} causal claim{'' if counts['claims'] == 1 else 's'}"
    summaries = f"{counts['summaries']:,} summar{'y' if counts['summaries'] == 1 else 'ies'}"
    statuses = ", ".join(f"{counts[s]:,} {s}" for s in ("supported", *FAULTS) if counts[s])
    return f"{claims} in {summaries}: {statuses}." if statuses else f"{claims} in {summaries}."


class Limit(NamedTuple):
    """A condition of --fail-if."""

    name: str
    most: int

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch(rf"({'|'.join(COUNTS)})\s*(?:>\s*(\d{{1,9}}))?", text.strip().lower())
        if not found:
            raise BadInput(
                f"--fail-if {text!r}: give one of {', '.join(COUNTS)}, alone or with the most to "
                "allow, as in 'unsupported>2'"
            )
        return cls(found[1], int(found[2] or 0))
