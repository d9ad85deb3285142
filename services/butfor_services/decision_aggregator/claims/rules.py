"""Decide each clause's claim from its cues, and keep the strongest."""

from butfor_shared.messages import Claim
from butfor_shared.messages.verdicts import CLAIMS

from . import cues
from .clauses import Clause, split
from .verbs import first_causal_verb

_REACH = 6  # How many words apart one cue still bears on another.


def classify(text: str) -> Claim:
    """The strength of the claim that a headline or a sentence makes, whatever its sign."""
    return max(map(_claim, split(text)), key=CLAIMS.index, default="none")


def _claim(clause: Clause) -> Claim:
    words = _findings(clause.words)
    cause = _earliest(first_causal_verb(Clause(words, clause.is_question)), cues.CAUSE.find(words))
    association = cues.ASSOCIATION.find(words)
    if association is not None and (cause is None or _is_main(association, cause, words)):
        return "correlational"
    cause = _earliest(cause, cues.SUGGESTED_CAUSE.find(words))
    if cause is not None:
        is_hedged = cues.DOUBT.find(words[max(0, cause - _REACH) : cause + 3]) is not None
        return "conditional" if is_hedged or clause.is_question else "direct"
    return "none" if cues.COMPARISON.find(words) is None else "correlational"


def _findings(words: list[str]) -> list[str]:
    """What is left without advice, plans and disclaimers."""
    words = words[: cues.DISCLAIMER.find(words)]
    agenda = cues.AGENDA.find(words)
    if agenda is None:
        return words
    # "X lowers Y and should be used" holds a finding; "X's effect should be studied" doesn't.
    joints = (at for at in range(max(0, agenda - _REACH), agenda) if words[at] in (",", "and"))
    return words[: max(joints, default=0)]


def _is_main(association: int, cause: int, words: list[str]) -> bool:
    """True for "linked to reduced risk", "helps predict" and "drug that cuts fat linked to"."""
    is_relative = cause > 0 and words[cause - 1] in ("that", "which", "who")
    return association <= cause + 1 or is_relative


def _earliest(*found: int | None) -> int | None:
    return min((at for at in found if at is not None), default=None)
