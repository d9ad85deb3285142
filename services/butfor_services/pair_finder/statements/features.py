"""What the heads know of statements besides their meaning: their place and their wording."""

import re
from collections import Counter
from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from butfor_shared.sentences import Span

KINDS = ("heading", "item", "row")
LENGTHS = (3, 5, 8, 12, 20)
PLACES = (0, 2, 5, 15, 40)
SENTENCE_GAPS = (-9, -4, -2, -1, 0, 1, 3, 8)
LIKENESSES = (0.05, 0.15, 0.3, 0.5, 0.7)
STATEMENT_FEATURES = len(KINDS) + len(LENGTHS) + len(PLACES)
PAIR_FEATURES = len(SENTENCE_GAPS) + len(LIKENESSES) + 5

Floats = NDArray[np.float32]


class Clause(NamedTuple):
    span: Span
    words: range
    """Counted from the start of its sentence."""
    sentence: int
    kind: str


def statement_features(clauses: Sequence[Clause]) -> Floats:
    rows = [
        [
            *(clause.kind == kind for kind in KINDS),
            *(len(clause.words) > length for length in LENGTHS),
            *(clause.sentence > place for place in PLACES),
        ]
        for clause in clauses
    ]
    return np.array(rows, np.float32).reshape(-1, STATEMENT_FEATURES)


def pair_features(text: str, clauses: Sequence[Clause], means: Floats) -> Floats:
    """For every first and second clause: how far apart they are, and how alike.

    `means` has the mean of each clause's word vectors. The cosines are scaled to vary by about 1.
    """
    sentences = np.array([clause.sentence for clause in clauses])
    starts = np.array([clause.span[0] for clause in clauses])
    gaps = sentences - sentences[:, None]
    comes_later = starts > starts[:, None]
    likeness = _likeness([text[slice(*clause.span)] for clause in clauses])
    features = [
        *(gaps > gap for gap in SENTENCE_GAPS),
        *(likeness > least for least in LIKENESSES),
        comes_later,
        comes_later & (gaps == 0),
        4 * likeness,
        4 * _cosines(means - means.mean(axis=0)),
        8 * (_cosines(means) - 0.8),
    ]
    return np.stack(features, axis=-1).astype(np.float32)


def _likeness(wordings: list[str]) -> Floats:
    """The cosine of their words' first letters, in which rarer words weigh more."""
    stems = [{word[:5] for word in re.findall(r"[^\W_]{3,}", each.lower())} for each in wordings]
    counts = Counter(stem for each in stems for stem in each)
    columns = {stem: column for column, stem in enumerate(sorted(counts))}
    vectors = np.zeros((len(stems), len(columns)), np.float32)
    for vector, each in zip(vectors, stems, strict=True):
        for stem in each:
            vector[columns[stem]] = log(1 + len(stems) / counts[stem])
    return _cosines(vectors)


def _cosines(vectors: Floats) -> Floats:
    units: Floats = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)
    return units @ units.T
