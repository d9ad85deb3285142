"""Finds the sentences of a source that bear on a claim."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import log

import numpy as np
from tokenizers import Tokenizer

from butfor_services.pair_finder.statements.sentences import blank_out, read_sentences
from butfor_shared.claims.models import Floats, Tokens
from butfor_shared.inference import Checkpoint, Network, Recipe, in_parallel
from butfor_shared.messages import Block
from butfor_shared.sentences import Span
from butfor_shared.words import stems

SIMILARITY = Checkpoint(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
)
LONGEST_EMBEDDED = 256
CANDIDATES = 40
NEIGHBOUR_BONUS = 0.08
"""A cause is often told in the sentence before or after its effect."""


@cache
def load_embedder() -> tuple[Tokenizer, Network]:
    tokenizer = SIMILARITY.tokenizer()
    tokenizer.enable_truncation(LONGEST_EMBEDDED)
    return tokenizer, Network(SIMILARITY, Recipe())


def embed(text: str) -> Floats:
    """A vector of length 1."""
    tokenizer, network = load_embedder()
    vector: Floats = network.run(tokenizer.encode(text).ids).states.mean(axis=0)
    return vector / np.linalg.norm(vector)


class Sentences:
    """A source's prose, indexed by meaning and by words."""

    def __init__(self, text: str, blocks: Sequence[Block], tokens: Tokens) -> None:
        self.text = text
        text = blank_out(text, [(b.start, b.end) for b in blocks if b.kind == "rejected"])
        self.spans: list[Span] = [sentence.span for sentence in read_sentences(text, blocks)]
        self.texts = [text[start:end] for start, end in self.spans]
        self._places = {" ".join(words.split()): at for at, words in enumerate(self.texts)}
        self._tokens = [tokens.of(sentence) for sentence in self.texts]
        self._stems = [stems(sentence) for sentence in self.texts]
        self._counts = Counter(stem for found in self._stems for stem in found)
        load_embedder()
        self._vectors = np.array(in_parallel(embed, self.texts))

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

        likeness = self._vectors @ embed(claim) + [share(found) / 2 for found in self._stems]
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
        """The most telling sentence, with the next most telling if that stands beside it."""
        if not places:
            return 0, 0
        first, last = min(places[:2]), max(places[:2])
        if last - first > 1 or self.text[self.spans[first][1] : self.spans[last][0]].strip():
            first = last = places[0]
        return self.spans[first][0], self.spans[last][1]
