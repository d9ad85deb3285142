"""Compares wordings by the stems of the words that carry their meaning."""

import re
from functools import lru_cache

WORD = re.compile(r"[^\W_]+")
FILLER = re.compile(
    r"an?|the|of|to|in|on|at|for|by|with|and|or|was|were|is|are|be|been|being|ha[ds]|have|its?|s"
    r"|that|this|which|their|our|we|from|as|did|do|does|due|because"
)
NEGATION = re.compile(r"\b(?:no|not|never|without|cannot|lack(?:ed|ing|s)?|missing)\b|n['’]t\b")


@lru_cache(maxsize=64)
def stems(text: str) -> frozenset[str]:
    """Every way of saying "not" is one stem."""
    words = WORD.findall(NEGATION.sub(" not ", text.lower()))
    return frozenset(_stem(word) for word in words if not FILLER.fullmatch(word))


def share_found(words: frozenset[str], among: frozenset[str]) -> float:
    return len(words & among) / len(words) if words else 0.0


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    import snowballstemmer

    return str(snowballstemmer.stemmer("english").stemWord(word))
