"""Sorts root causes into categories, by their kind of fault and their subject."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from butfor_shared.faults.kinds import load_kinds
from butfor_shared.faults.profiles import Profile, Profiler
from butfor_shared.faults.wordings import has_stated_cause, wordings_in, wordings_of
from butfor_shared.meaning import Vectors
from butfor_shared.messages import Graph
from butfor_shared.messages.categories import DEFAULT_CATEGORIES, OTHER, Category

LEAST_SCORE = 0.2
"""A root cause that no category scores this high for is `Other`."""
RIDGE, REPORT_RIDGE = 0.5, 2
"""How far an example may be overruled. Most of a whole report isn't its cause."""


def category_names(categories: Sequence[Category]) -> list[str]:
    names = [category.name for category in categories or DEFAULT_CATEGORIES]
    return names if OTHER.casefold() in map(str.casefold, names) else [*names, OTHER]


def needs_category(graph: Graph, names: Sequence[str]) -> bool:
    """One that the user chose stands, and so does one that a named model chose from this list."""
    is_models = bool(graph.judge and graph.judge.models) and graph.category in names
    return has_stated_cause(graph) and not is_models and "category" not in graph.corrected


class Categoriser:
    """Kernel ridge regression on the categories' descriptions and examples, and on corrections.

    The default categories need no examples, as each kind of fault belongs to one of them.
    Making one blocks. `taught` has the category that the user gave a report, and its profile.
    """

    def __init__(
        self,
        categories: Sequence[Category],
        profiler: Profiler,
        taught: Sequence[tuple[str, Profile]] = (),
    ) -> None:
        self._profiler, self._names = profiler, category_names(categories)
        self._other = [name.casefold() for name in self._names].index(OTHER.casefold())
        kinds = load_kinds().categories
        self._scores_of_kinds = self._marks(kinds) * (not categories)

        told = [(each.name, wordings_in(text)) for each in categories for text in _texts(each)]
        names = [name for name, _ in (*told, *taught)]
        profiles = profiler([wordings for _, wordings in told]) + [each for _, each in taught]
        ridges = [REPORT_RIDGE if len(wordings) > 1 else RIDGE for _, wordings in told]
        ridges += [RIDGE] * len(taught)
        self._weights: Vectors | None = None
        if profiles:
            vectors = np.array([profile.vector for profile in profiles])
            errors = self._marks(names) - [each.kinds @ self._scores_of_kinds for each in profiles]
            likenesses = vectors @ vectors.T + np.diag(ridges)
            self._weights = vectors.T @ np.linalg.solve(likenesses, errors)

    def sort(self, graph: Graph, text: str) -> Graph:
        if not needs_category(graph, self._names):
            return graph
        [profile] = self._profiler([wordings_of(graph, text)])
        return graph.model_copy(update={"category": self.choose(profile)})

    def choose(self, profile: Profile) -> str:
        scores = profile.kinds @ self._scores_of_kinds
        if self._weights is not None:
            scores += profile.vector @ self._weights
        return self._names[int(scores.argmax()) if scores.max() >= LEAST_SCORE else self._other]

    def _marks(self, names: Iterable[str]) -> Vectors:
        """A row for each, with 1 under its category."""
        return np.array([[name == each for each in self._names] for name in names], np.float32)


def _texts(category: Category) -> list[str]:
    """Its name, each thing that its description lists, the two together, and its examples."""
    listed = [part.strip() for part in re.split(r"[,;.]", category.description) if part.strip()]
    whole = [f"{category.name}: {', '.join(listed)}"] if listed else []
    return [category.name, *listed, *whole, *category.examples]
