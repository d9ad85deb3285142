"""Finds whole words in a text, at a cost that doesn't grow with the text for each search."""

import re
import unicodedata
from collections import defaultdict

from butfor_shared.sentences import Span

_TOKEN = re.compile(r"[\w\u0300-\u036f]+|\S")


class Phrases:
    """Letter case, spacing, and the ways to write an accent or an apostrophe make no difference."""

    def __init__(self, text: str) -> None:
        tokens = list(_TOKEN.finditer(text))
        self._spans = [token.span() for token in tokens]
        self._tokens = [_folded(token[0]) for token in tokens]
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, token in enumerate(self._tokens):
            self._places[token].append(place)
        self._found: dict[str, list[Span]] = {}

    def find(self, phrase: str) -> list[Span]:
        """Each occurrence that doesn't overlap the one before, in order."""
        if phrase not in self._found:
            self._found[phrase] = self._search([_folded(one) for one in _TOKEN.findall(phrase)])
        return self._found[phrase]

    def _search(self, wanted: list[str]) -> list[Span]:
        if not wanted:
            return []
        rarest = min(range(len(wanted)), key=lambda n: len(self._places[wanted[n]]))
        found, free = [], 0
        for place in self._places[wanted[rarest]]:
            first, end = place - rarest, place - rarest + len(wanted)
            if first >= free and self._tokens[first:end] == wanted:
                found.append((self._spans[first][0], self._spans[end - 1][1]))
                free = end
        return found


def _folded(token: str) -> str:
    return unicodedata.normalize("NFC", token).lower().replace("’", "'")
