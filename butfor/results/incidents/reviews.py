"""Passes a run's graphs through the user's corrections, the categories and the grouping."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from butfor.run.folder import CORRECTIONS, RunFolder
from butfor_services.graph_builder.categories import Categoriser, category_names, needs_category
from butfor_services.graph_builder.corrections import (
    NONE,
    Correction,
    DoesNotApply,
    correct,
    read_corrections,
)
from butfor_services.metrics.themes.blanks import emptied, is_blank_template
from butfor_services.metrics.themes.recurring import Candidate, Group, find_recurring
from butfor_services.metrics.themes.trends import date_of
from butfor_shared.errors import BadInput
from butfor_shared.faults.profiles import Profile, Profiler
from butfor_shared.faults.remembered import remembering
from butfor_shared.faults.wordings import has_stated_cause, wordings_of
from butfor_shared.messages import Block, Graph, Verdict
from butfor_shared.messages.categories import Category
from butfor_shared.user_files import read_categories

MOST_VERDICTS = 2000
"""How many links keep their models' answers. More would not fit on the page."""


class Source(NamedTuple):
    text: str = ""
    blocks: tuple[Block, ...] = ()


@dataclass(frozen=True)
class Review:
    """A report is known by its place in `graphs`."""

    graphs: list[Graph]
    sources: list[Source]
    categories: list[str]
    groups: list[Group]
    similar: dict[int, list[int]]
    templates: set[int]
    """Blank templates, which are not counted as reports."""
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    corrections: list[Correction] = field(default_factory=list)
    """Those that were applied."""
    problems: list[str] = field(default_factory=list)
    """A line for each correction that was not."""
    corrections_file: Path | None = None

    @cached_property
    def reports(self) -> dict[int, Graph]:
        return {p: graph for p, graph in enumerate(self.graphs) if p not in self.templates}

    @cached_property
    def group_of(self) -> dict[int, Group]:
        return {place: group for group in self.groups for place in group.members}

    def name_of(self, group: Group) -> str:
        graph = self.graphs[group.named_after]
        return group.name or (graph.labels[graph.root_causes[0]] if graph.root_causes else graph.id)

    def place_of(self, document: str) -> int:
        """By its id, or by a part that no other id has."""
        ids = [graph.id for graph in self.graphs]
        found = [place for place, name in enumerate(ids) if name == document]
        found = found or [place for place, name in enumerate(ids) if document in name]
        if len(found) != 1:
            known = ", ".join([ids[place] for place in found][:5] or ids[:5])
            count = len(found) or "No"
            raise BadInput(f"{count} reports have {document!r} in their id; ids include {known}")
        return found[0]

    def without_text(self, graphs: list[Graph]) -> "Review":
        """`graphs` stand in for its own. Nothing else that holds words is carried over."""
        groups = [Group(group.members, group.named_after) for group in self.groups]
        sources = [Source()] * len(graphs)
        return Review(graphs, sources, self.categories, groups, self.similar, self.templates)


def review(folder: RunFolder) -> Review:
    """Blocks. It asks no LLM, and the folder remembers each report's profile."""
    graphs = list(folder.graphs())
    documents = map(folder.documents.read, folder.documents.entries())
    sources = [Source(document.text, document.blocks) for document in documents]
    answered = islice(_answered_links(folder, graphs), MOST_VERDICTS)
    verdicts = {verdict.id: verdict for verdict in answered}
    settings = folder.manifest.settings
    categories = read_categories(settings.get("categories") or ())
    file = Path(settings.get("corrections") or folder.path / CORRECTIONS)
    exists = settings.get("corrections") or file.exists()
    written = read_corrections(file) if exists else []
    names = category_names(categories)
    corrections, problems = _apply(written, graphs, sources, names)

    templates = {p for p, graph in enumerate(graphs) if is_blank_template(graph, *sources[p])}
    graphs = [emptied(graph) if p in templates else graph for p, graph in enumerate(graphs)]
    stated = [p for p, graph in enumerate(graphs) if has_stated_cause(graph)]
    stated.sort(key=lambda place: date_of(graphs[place]) or "~")  # The undated come last.
    profiler = remembering(folder.database)
    found = profiler([wordings_of(graphs[place], sources[place].text) for place in stated])
    profiles = dict(zip(stated, found, strict=True))
    _categorise(graphs, profiles, categories, profiler)

    places = {graph.id: place for place, graph in enumerate(graphs)}
    chosen = {
        places[each.report]: None if each.group.casefold() == NONE else each.group
        for each in corrections
        if each.group
    }
    candidates = {place: Candidate(profiles[place], sources[place].text) for place in stated}
    groups, similar = find_recurring(graphs, candidates, chosen)
    return Review(
        graphs=graphs,
        sources=sources,
        categories=names,
        groups=groups,
        similar=similar,
        templates=templates,
        verdicts=verdicts,
        corrections=corrections,
        problems=[f"{file.name}, {problem}" for problem in problems],
        corrections_file=file,
    )


def _answered_links(folder: RunFolder, graphs: list[Graph]) -> Iterator[Verdict]:
    """The verdicts behind the links that models were asked about."""
    for graph in graphs:
        is_keyless = graph.judge and not graph.judge.models
        if graph.links and not is_keyless:
            behind = {link.verdict for link in graph.links}
            verdicts = folder.ledger.verdicts(graph.sweep, graph.position)
            yield from (v for v in verdicts if v.answers and v.id in behind)


def _apply(
    corrections: list[Correction], graphs: list[Graph], sources: list[Source], names: list[str]
) -> tuple[list[Correction], list[str]]:
    """Replaces each graph that is corrected. Gives those applied, and why the others were not."""
    places = {graph.id: place for place, graph in enumerate(graphs)}
    applied, problems = [], []
    for number, correction in enumerate(corrections, start=1):
        try:
            if (place := places.get(correction.report)) is None:
                raise DoesNotApply(f"the run has no report “{correction.report}”")
            graphs[place] = correct(graphs[place], sources[place].text, correction, names)
            applied.append(correction)
        except DoesNotApply as reason:
            problems.append(f"entry {number}: {reason}")
    return applied, problems


def _categorise(
    graphs: list[Graph],
    profiles: dict[int, Profile],
    categories: Sequence[Category],
    profiler: Profiler,
) -> None:
    """Replaces each graph that needs a category."""
    names = category_names(categories)
    if not (waiting := [place for place in profiles if needs_category(graphs[place], names)]):
        return
    taught = [
        (str(graphs[place].category), profile)
        for place, profile in profiles.items()
        if "category" in graphs[place].corrected
    ]
    categoriser = Categoriser(categories, profiler, taught)
    for place in waiting:
        category = categoriser.choose(profiles[place])
        graphs[place] = graphs[place].model_copy(update={"category": category})
