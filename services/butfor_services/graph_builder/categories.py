"""Sorts root causes into categories, by meaning."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from butfor_shared.meaning import Embed, Meaning, has_stated_cause, meanings_of, unit
from butfor_shared.messages import Graph
from butfor_shared.messages.categories import DEFAULT_CATEGORIES, OTHER, Category

LEAST_FIT = 0.2
"""A root cause that is less like every category than this is `Other`."""
SAME_CASE = 0.8


def category_names(categories: Sequence[Category]) -> list[str]:
    names = [category.name for category in categories or DEFAULT_CATEGORIES]
    return names if OTHER.casefold() in map(str.casefold, names) else [*names, OTHER]


def needs_category(graph: Graph, names: Sequence[str]) -> bool:
    """One that the user chose stands, and so does one that a named model chose from this list."""
    is_models = bool(graph.judge and graph.judge.models) and graph.category in names
    return has_stated_cause(graph) and not is_models and "category" not in graph.corrected


class Categoriser:
    """Making one blocks. `taught` pairs a category's name with a report that the user gave it."""

    def __init__(
        self,
        categories: Sequence[Category],
        embed: Embed,
        taught: Iterable[tuple[str, Meaning]] = (),
    ) -> None:
        self._embed, self._names = embed, category_names(categories)
        self._categories = categories or DEFAULT_CATEGORIES
        self._phrases = [embed(_phrases(category)) for category in self._categories]

    def sort(self, graph: Graph, text: str) -> Graph:
        if not needs_category(graph, self._names):
            return graph
        [meaning] = meanings_of([(graph, text)], self._embed)
        return graph.model_copy(update={"category": self.choose(meaning)})

    def choose(self, meaning: Meaning) -> str:
        report = unit(np.sum(meaning, axis=0))
        fits = [(p @ report).max() + p[0] @ report for p in self._phrases]
        return self._categories[int(np.argmax(fits))].name


def _phrases(category: Category) -> list[str]:
    parts = [part.strip() for part in re.split(r"[,;.]", category.description)]
    return [f"{category.name}: {category.description}", category.name, *filter(None, parts)]
