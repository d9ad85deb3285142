"""Rewords an overstated claim, so that it says no more than its source.

Only a claim with one plain link is reworded in place, since a hedge in the wrong spot would
mislead. Any other is put in a frame.
"""

import re

HEDGED = {
    "was caused by": "may have been caused by",
    "were caused by": "may have been caused by",
    "was triggered by": "may have been triggered by",
    "was due to": "may have been due to",
    "were due to": "may have been due to",
    "was the result of": "may have been the result of",
    "was the cause": "may have been the cause",
    "was the root cause": "may have been the root cause",
    "root cause was": "root cause may have been",
    "caused": "may have caused",
    "triggered": "may have triggered",
    "led to": "may have led to",
    "resulted in": "may have resulted in",
    "resulted from": "may have resulted from",
    "contributed to": "may have contributed to",
    "because": "possibly because",
    "due to": "possibly due to",
    "as a result of": "possibly as a result of",
}
ASSOCIATED = {
    **dict.fromkeys(("causes", "leads to", "results in"), "is associated with"),
    **dict.fromkeys(("caused", "led to", "resulted in", "was caused by"), "was associated with"),
    **dict.fromkeys(("boosts", "increases", "raises"), "is associated with higher"),
    **dict.fromkeys(("cuts", "lowers", "reduces"), "is associated with lower"),
}
# Beside these a hedge would be ungrammatical, or would contradict the rest.
AWKWARD = re.compile(
    r"\b(?:not|never|no|ha[ds]|have|may|might|could|definitely|certainly|clearly|directly|how|why"
    r"|which|and|(?<!was )(?<!were )(?:caused|triggered) by)\b|n['’]t\b|[:?]",
    re.IGNORECASE,
)


def as_suspicion(claim: str) -> str:
    return _reworded(claim, HEDGED) or f"Suspected, but not established: {claim}"


def as_association(claim: str) -> str:
    return _reworded(claim, ASSOCIATED) or f"An association, not a proven cause: {claim}"


def _reworded(claim: str, wordings: dict[str, str]) -> str | None:
    link = re.compile(rf"(?<= )(?:{'|'.join(wordings)})\b")
    if len(link.findall(claim)) != 1 or AWKWARD.search(claim):
        return None
    return link.sub(lambda found: wordings[found[0]], claim)
