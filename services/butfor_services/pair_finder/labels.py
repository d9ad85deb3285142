"""Widens the tagger's phrases until they read on their own: "Release 5.31 went out"."""

import re
from collections.abc import Sequence
from itertools import takewhile

from butfor_shared.excerpts import Span

WORD = re.compile(r"\n|[^\W_]+(?:[-.,'’/_][^\W_]+)*%?|\S")
ENDS_CLAUSE = re.compile(
    r"\W|and|but|or|so|because|since|as|when|while|after|before|until|if|although|though|that"
    r"|which|who|where|whose|then|due|caus\w+|le[ad]+(?:s|ing)?|result\w*|meant?|by|why|how",
    re.I,
)
DANGLES = re.compile(
    r"an?|the|to|of|for|in|on|at|from|with|without|into|by|and|or|its|their|our|was|were|is|are",
    re.I,
)
VERBAL = re.compile(r"\w+ed|was|were|is|are|ha[ds]|have|did|not|never|could|went|\w+n['’]t", re.I)
DATE = re.compile(r"[Oo]n|[Ii]n|[Aa]t|\d+|[A-Z][a-z]+")
MOST_BEFORE, MOST_AFTER, ENOUGH = 6, 4, 4


def widen(text: str, phrases: Sequence[Span]) -> list[Span]:
    """Each stays inside its clause, and if it can, clear of the others. They come in text order."""
    widened = []
    for place, (start, end) in enumerate(phrases):
        reach = max(0, start - 120), min(len(text), end + 120)
        floor = max(reach[0], phrases[place - 1][1] if place else 0)
        ceiling = min(reach[1], phrases[place + 1][0] if place + 1 < len(phrases) else len(text))
        words = _grow(text, (start, end), floor, ceiling)
        if len(words) < 3:
            words = _grow(text, (start, end), *reach)
        widened.append((words[0].start(), words[-1].end()) if words else (start, end))
    return widened


def _grow(text: str, phrase: Span, floor: int, ceiling: int) -> list[re.Match[str]]:
    whole = [*WORD.finditer(text, max(0, phrase[0] - 40), phrase[1] + 40)]
    words = [word for word in whole if word.end() > phrase[0] and word.start() < phrase[1]]
    phrase = (words[0].start(), words[-1].end()) if words else phrase
    before = _clause([*WORD.finditer(text, floor, phrase[0])][::-1])
    if words and (len(words) < ENOUGH or VERBAL.fullmatch(words[0][0]) or _denies(before)):
        words = [*before[:MOST_BEFORE][::-1], *words]
    if words and (len(words) < ENOUGH or DANGLES.fullmatch(words[-1][0])):
        words += _clause([*WORD.finditer(text, phrase[1], ceiling)])[:MOST_AFTER]
    while len(words) > 1 and DANGLES.fullmatch(words[-1][0]):
        words.pop()
    dates = len(list(takewhile(lambda word: DATE.fullmatch(word[0]), words)))
    if 0 < dates < len(words) - 2 and words[dates][0].lower() in {"a", "an", "the"}:
        words = words[dates:]
    while len(words) > 1 and DANGLES.fullmatch(words[0][0]):
        words.pop(0)
    return words


def _clause(words: list[re.Match[str]]) -> list[re.Match[str]]:
    return list(takewhile(lambda word: not ENDS_CLAUSE.fullmatch(word[0]), words))


def _denies(words: list[re.Match[str]]) -> bool:
    return any(word[0].lower() in {"no", "nobody", "not", "never", "none"} for word in words[:4])
