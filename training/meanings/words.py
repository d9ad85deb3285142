"""Weighs each word by how well it tells one kind of fault from the others."""

import re

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from butfor_shared.faults.kinds import WORDS
from butfor_shared.words import stems
from training.meanings.examples import Kind

PLACEHOLDER = re.compile("SERVICE|HOST|MACHINE")


def fit_words(kinds: list[Kind]) -> None:
    """TF-IDF, with each kind's statements as one document."""
    vectoriser = TfidfVectorizer(analyzer=_stems_of, sublinear_tf=True)
    weights = vectoriser.fit_transform(kinds).T.toarray()
    np.savez_compressed(
        WORDS,
        stems=vectoriser.get_feature_names_out().astype(str),
        rarities=vectoriser.idf_.astype(np.float32),
        weights=weights.astype(np.float16),
    )


def _stems_of(kind: Kind) -> list[str]:
    return [stem for statement in kind.statements for stem in stems(PLACEHOLDER.sub("", statement))]
