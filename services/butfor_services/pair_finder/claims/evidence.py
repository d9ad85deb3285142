"""Finds the sentences of a source that bear on a claim."""

from collections import Counter
from collections.abc import Sequence
from math import log

import numpy as np

from butfor_services.pair_finder.statements.sentences import blank_out, read_sentences
from butfor_shared.claims.models import Tokens
from butfor_shared.instructions import blank_instructions
from butfor_shared.meaning import embed
from butfor_shared.messages import Block
from butfor_shared.sentences import Span
from butfor_shared.words import stems

CANDIDATES = 40
NEIGHBOUR_BONUS = 0.08
"""A cause is often told in the sentence before or after its effect."""


class Sentences:
    """A source's prose, indexed by meaning and by words."""

    def __init__(self, text: str, blocks: Sequence[Block], tokens: Tokens) -> None:
        self.text = text
        rejected = [(block.start, block.end) for block in blocks if block.kind == "rejected"]
        text = blank_out(blank_instructions(text), rejected)
        self.spans: list[Span] = [sentence.span for sentence in read_sentences(text, blocks)]
        self.texts = [text[start:end] for start, end in self.spans]
        self._places = {" ".join(words.split()): at for at, words in enumerate(self.texts)}
        self._tokens = [tokens.of(sentence) for sentence in self.texts]
        self._stems = [stems(sentence) for sentence in self.texts]
        self._counts = Counter(stem for found in self._stems for stem in found)
        self._vectors = embed(self.texts)

    def bearing_on(self, claim: str, room: int) -> list[int]:
        """The sentences that fit in so many tokens, the most telling first.

        Each is chosen for what it adds, so a claim's cause and its effect are both covered.
        """
        if not self.texts:
            return []
        rarity = {s: log(1 + len(self.texts) / (1 + self._counts[s])) for s in sorted(stems(claim))}
        whole = sum(rarity.values()) or 1

        def share(words: frozenset[str]) -> float:
            return sum(weight for stem, weight in rarity.items() if stem in words) / whole

        likeness = self._vectors @ embed([claim])[0] + [share(found) / 2 for found in self._stems]
        candidates = [int(place) for place in np.argsort(-likeness, kind="stable")[:CANDIDATES]]
        chosen: list[int] = []
        covered: frozenset[str] = frozenset()

        def gain(place: int) -> float:
            is_neighbour = place - 1 in chosen or place + 1 in chosen
            new = share(self._stems[place] - covered)
            return float(likeness[place]) + new + NEIGHBOUR_BONUS * is_neighbour

        while candidates:
            best = max(candidates, key=gain)
            chosen.append(best)
            covered |= self._stems[best]
            room -= len(self._tokens[best])
            candidates = [c for c in candidates if c != best and len(self._tokens[c]) <= room]
        return chosen

    def tokens_of(self, places: Sequence[int], room: int) -> list[int]:
        """In text order."""
        return [token for place in sorted(places) for token in self._tokens[place]][:room]

    def place_of(self, words: str) -> int | None:
        """Of the sentence that has just these words."""
        return self._places.get(words)

    def span_to_quote(self, places: Sequence[int]) -> Span:
        """The most telling sentence, with the runner-up if that is beside it on its line."""
        if not places:
            return 0, 0
        first, last = min(places[:2]), max(places[:2])
        if last - first > 1 or self.text[self.spans[first][1] : self.spans[last][0]].strip(" "):
            first = last = places[0]
        return self.spans[first][0], self.spans[last][1]
