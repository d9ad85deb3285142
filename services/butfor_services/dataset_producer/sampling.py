"""The seeded order in which a suite's items are drawn."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from butfor_shared.messages import Document, Pair

T = TypeVar("T")


def fair_order(strata: Iterable[Sequence[T]], seed: object, each: int | None = None) -> list[T]:
    """Shuffles each stratum, keeps `each` of it, and interleaves them in proportion.

    Every prefix of the result is therefore a stratified sample, and part of any longer one.
    """
    ranked = []
    for number, stratum in enumerate(strata):
        drawn = random.Random(f"{seed}/{number}").sample(stratum, len(stratum))[:each]
        ranked += [((rank + 0.5) / len(drawn), number, item) for rank, item in enumerate(drawn)]
    return [item for *_, item in sorted(ranked, key=lambda entry: entry[:2])]


def by_document(drawn: Iterable[tuple[Document, Pair]]) -> list[Document]:
    """Each document with the pairs that were drawn from it, so that its passage is read once."""
    documents, pairs = {}, defaultdict(list)
    for document, pair in drawn:
        documents[document.id] = document
        pairs[document.id].append(pair)
    return [
        each.model_copy(update={"pairs": tuple(pairs[name])}) for name, each in documents.items()
    ]
