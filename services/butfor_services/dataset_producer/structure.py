"""The suites drawn from EventStoryLine: the three parts of Zhao et al., and the whole corpus."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from butfor_services.dataset_producer.eventstoryline import Article
from butfor_services.dataset_producer.sampling import by_document, fair_order
from butfor_shared.errors import BadInput
from butfor_shared.messages import Document, Pair

Drawn = tuple[Article, Pair]


class Cell(NamedTuple):
    subset: range
    length: range
    events: range
    distance: range


class Part(NamedTuple):
    cells: list[Cell]
    per_class: int


LENGTHS = SHORT, MEDIUM, LONG = range(300), range(300, 600), range(600, 1000)
COUNTS = FEW, SOME, MANY = range(20), range(20, 40), range(40, 60)
DISTANCES = NEAR, MIDDLE, FAR = range(50), range(50, 200), range(200, 1000)

PARTS = {
    "text-length": Part([Cell(n, n, SOME, d) for d in (NEAR, MIDDLE) for n in LENGTHS], 200),
    # The paper holds the length at 600-1,000, where one cell has too few causal pairs.
    "event-count": Part([Cell(n, MEDIUM, n, d) for d in (NEAR, MIDDLE) for n in COUNTS], 140),
    "event-distance": Part([Cell(d, LONG, SOME, d) for d in DISTANCES], 120),
}


def draw(
    suite: str, corpus: Sequence[Article], seed: int, limit: int | None = None
) -> list[Document]:
    """The suite's first `limit` pairs, gathered by document."""
    return by_document(in_order(suite, corpus, seed)[:limit])


def in_order(suite: str, corpus: Sequence[Article], seed: int) -> list[tuple[Document, Pair]]:
    """All of the suite's pairs in a fair order, each with its document, which lists no pairs."""
    order = _draw_part(suite, corpus, seed) if suite in PARTS else _draw_all(corpus, seed)
    documents = {
        article.id: Document(
            id=article.id, text=article.text, events=article.events, group=article.group, task=suite
        )
        for article in corpus
    }
    return [(documents[article.id], pair) for article, pair in order]


def _draw_all(corpus: Sequence[Article], seed: int) -> list[Drawn]:
    strata = defaultdict(list)
    for article in corpus:
        for pair in article.pairs or ():
            strata[pair.causal, *pair.slices.values()].append((article, pair))
    return fair_order(strata.values(), seed)


def _draw_part(suite: str, corpus: Sequence[Article], seed: int) -> list[Drawn]:
    cells, per_class = PARTS[suite]
    strata = []
    for cell, causal in product(cells, (True, False)):
        subset = f"{cell.subset.start}-{cell.subset.stop}"
        found = candidates(corpus, cell, causal)
        if len(found) < per_class:
            raise BadInput(f"the corpus has too few pairs for {suite} {subset}; fetch it again")
        strata.append([(article, pair, subset) for article, pair in found])
    return [
        (article, pair.model_copy(update={"slices": {suite: subset}}))
        for article, pair, subset in fair_order(strata, f"{suite}/{seed}", per_class)
    ]


def candidates(corpus: Sequence[Article], cell: Cell, causal: bool) -> list[Drawn]:
    return [
        (article, pair)
        for article in corpus
        if article.tokens in cell.length and len(article.event_tokens) in cell.events
        for pair in article.pairs or ()
        if pair.causal == causal
        and abs(article.event_tokens[pair.a] - article.event_tokens[pair.b]) in cell.distance
    ]
