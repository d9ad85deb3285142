"""Large documents, for tests and benchmarks."""

import random

from tests.support import document


def long_document(characters, events):
    """Random words, which compress less well than prose."""
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlu", k=7)) for _ in range(characters // 8)]
    for number in range(events):
        words[number * len(words) // events] = f"step{number:03}"
    return document("long", " ".join(words), [f"step{number:03}" for number in range(events)])
