"""Sorts root causes into categories, by meaning."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from math import log1p

import numpy as np

from butfor_shared.faults import load_faults
from butfor_shared.meaning import (
    Embed,
    Vectors,
    has_stated_cause,
    meanings_of,
    softmax,
    wordings_of,
)
from butfor_shared.messages import Graph
from butfor_shared.messages.categories import DEFAULT_CATEGORIES, OTHER, Category

LEAST_SHARE, LEAST_FIT = 0.25, 0.3
"""Below these a root cause is `Other`: for the default categories, and for the user's."""
KEYWORD, STEM_LETTERS, SHARPNESS = 0.1, 6, 4
SAME_FAULT = 0.5
RIDGE, REPORT_RIDGE, LONGEST_STATEMENT = 0.5, 3, 40
"""An example of more words is a whole report. Most of that isn't its cause, so it teaches less."""


def category_names(categories: Sequence[Category]) -> list[str]:
    names = [category.name for category in categories or DEFAULT_CATEGORIES]
    return names if OTHER.casefold() in map(str.casefold, names) else [*names, OTHER]


def needs_category(graph: Graph, names: Sequence[str]) -> bool:
    """One that the user chose stands, and so does one that a named model chose from this list."""
    is_models = bool(graph.judge and graph.judge.models) and graph.category in names
    return has_stated_cause(graph) and not is_models and "category" not in graph.corrected


class Categoriser:
    """Guesses from the categories' descriptions, and corrects the guess by the nearest examples.

    Making one blocks. `taught` has the category that the user gave a report, and its meaning.
    """

    def __init__(
        self,
        categories: Sequence[Category],
        embed: Embed,
        taught: Iterable[tuple[str, Vectors]] = (),
    ) -> None:
        self._embed, self._names, self._faults = embed, category_names(categories), load_faults()
        self._phrases = [embed(_phrases(category)) for category in categories]
        self._keywords = _keywords(categories)
        examples = [(each.name, v) for each in categories for v in embed(each.examples)]
        examples += taught
        self._examples = np.array([vector for _, vector in examples])
        if examples:
            # Kernel ridge regression on the errors of the guess.
            right = np.array([[name == each for each in self._names] for name, _ in examples])
            errors = right - np.array([self._guess(vector, ()) for vector in self._examples])
            words = [len(text.split()) for each in categories for text in each.examples]
            ridges = [REPORT_RIDGE if count > LONGEST_STATEMENT else RIDGE for count in words]
            ridges += [RIDGE] * (len(examples) - len(words))
            nearness = self._nearness(self._examples) + np.diag(ridges)
            self._lessons = np.linalg.solve(nearness, errors)

    def sort(self, graph: Graph, text: str) -> Graph:
        if not needs_category(graph, self._names):
            return graph
        [meaning] = meanings_of([(graph, text)], self._embed)
        return graph.model_copy(update={"category": self.choose(meaning, wordings_of(graph, text))})

    def choose(self, meaning: Vectors, wordings: Sequence[str]) -> str:
        shares = self._guess(meaning, wordings)
        if len(self._examples):
            shares = shares + self._nearness(meaning) @ self._lessons
        return self._names[int(shares.argmax())]

    def _guess(self, meaning: Vectors, wordings: Sequence[str]) -> Vectors:
        """A share for each name."""
        faults = self._faults.chances(meaning)
        if not self._phrases:
            shares = [faults[self._faults.categories == name].sum() for name in self._names[:-1]]
            return np.array([*shares, LEAST_SHARE])
        said = Counter(_stems(" ".join(wordings)))
        fits = []
        for phrases, keywords in zip(self._phrases, self._keywords, strict=True):
            whole, *parts = phrases @ meaning
            same_fault = self._faults.chances(phrases).max(axis=0) @ faults
            mentions = sum(log1p(said[stem]) for stem in keywords)
            fits.append(whole + max(parts) + same_fault + KEYWORD * mentions)
        fits += [LEAST_FIT] * (len(self._names) - len(fits))
        return softmax(SHARPNESS * np.array(fits))

    def _nearness(self, meanings: Vectors) -> Vectors:
        """To each example."""
        same_fault = self._faults.chances(meanings) @ self._faults.chances(self._examples).T
        nearness: Vectors = (meanings @ self._examples.T) ** 2 + SAME_FAULT * same_fault
        return nearness


def _phrases(category: Category) -> list[str]:
    """The whole, and then each thing that it lists."""
    parts = [part.strip() for part in re.split(r"[,;.]", category.description)]
    whole = f"{category.name}: {category.description}" if category.description else category.name
    return [whole, category.name, *filter(None, parts)]


def _keywords(categories: Sequence[Category]) -> list[set[str]]:
    """For each category, the stems that no other has."""
    stems = [set(_stems(f"{category.name} {category.description}")) for category in categories]
    counts = Counter(stem for each in stems for stem in each)
    return [{stem for stem in each if counts[stem] == 1} for each in stems]


def _stems(text: str) -> list[str]:
    """Of the longer words, which leaves out nearly all that only serve the grammar."""
    return [word[:STEM_LETTERS] for word in re.findall(r"[^\W\d_]{5,}", text.lower())]
