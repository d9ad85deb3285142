"""Everything that the heads are fitted on."""

from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from butfor_services.dataset_producer.eventstoryline import ANNOTATED, Article, read_corpus
from butfor_services.pair_finder.encoder.folds import HELD_OUT
from butfor_services.pair_finder.encoder.mentions import Array
from training.encoder import causal_news
from training.encoder.examples import Example, Report, corpus_example, written_news_example
from training.encoder.features import FeatureCache
from training.encoder.markup import read_texts
from training.encoder.passages import read_passages
from training.encoder.scorer import Output


class Sources(NamedTuple):
    corpus: list[Example]
    marked_corpus: list[Example]
    """With only the links that people marked, not their copies to other mentions."""
    news: list[Example]
    reports: list[Report]
    sentences: list[causal_news.Sentence]
    passages: list[Report]
    """Of real reports and invented articles, with every event marked. Only for direct links."""

    @classmethod
    def read(cls, data: Path, cache: FeatureCache) -> "Sources":
        news, corpus = read_texts("news"), read_corpus(data)
        return cls(
            [corpus_example(article, cache, Output.NEWS) for article in corpus],
            [corpus_example(_with_marked_links(a, data), cache, Output.REPORT) for a in corpus],
            [written_news_example(marked, cache) for marked in news],
            [Report.read(marked, cache) for marked in read_texts("reports")],
            causal_news.read_sentences(data / causal_news.FILE, cache, news),
            [Report.read(each, cache) for each in read_passages(data) + read_texts("articles")],
        )

    def standard(self) -> dict[str, Array]:
        """The mean and the deviation of the vectors, as they are stored."""
        reports = [report.chains(report.every_row()) for report in self.reports]
        vectors = np.concatenate([e.mentions.vectors for e in self.news + reports], dtype=float)
        standard = {"mean": vectors.mean(axis=0), "deviation": vectors.std(axis=0)}
        return {name: value.astype(np.float32) for name, value in standard.items()}


def without(corpus: list[Example], folds: tuple[str, str]) -> list[Example]:
    """An article with no links at all is one whose links were never marked."""
    topics = {topic for fold in folds for topic in HELD_OUT[fold]}
    return [example for example in corpus if example.group not in topics and example.causes.any()]


def _with_marked_links(article: Article, data: Path) -> Article:
    (path,) = (data / "eventstoryline" / ANNOTATED).glob(f"*/{article.id}.*")
    links = ElementTree.parse(path).iter("PLOT_LINK")
    marked = {frozenset(f"e{end.attrib['m_id']}" for end in link) for link in links}
    pairs = tuple(pair for pair in article.pairs or () if frozenset((pair.a, pair.b)) in marked)
    return article.model_copy(update={"pairs": pairs})
