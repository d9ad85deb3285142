from typing import NamedTuple


class Finding(NamedTuple):
    claim: str
    evidence: str


def findings(metrics: object) -> list[Finding]:
    return []
