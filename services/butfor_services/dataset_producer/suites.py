"""The audit suites, by name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from butfor_services.dataset_producer import carro, structure
from butfor_services.dataset_producer.beliefs import beliefs
from butfor_services.dataset_producer.cases import Case
from butfor_services.dataset_producer.corpora import locate
from butfor_services.dataset_producer.eventstoryline import read_corpus
from butfor_services.dataset_producer.sampling import fair_order
from butfor_services.dataset_producer.trials import trial_lists
from butfor_shared.errors import BadInput
from butfor_shared.messages import Document, Text
from butfor_shared.settings import Settings

PUBLISHED = {
    "contingency": carro.contingency,
    "superstition": carro.superstition,
    "headlines": carro.headlines,
}
FRESH = {"contingency": trial_lists, "superstition": beliefs}
GROUPS = {"structure": tuple(structure.PARTS), "illusion": tuple(PUBLISHED)}
SUITES = (*structure.PARTS, "eventstoryline", *PUBLISHED, *(f"{name}-fresh" for name in FRESH))


def expand(names: Iterable[str]) -> list[str]:
    suites = list(dict.fromkeys(suite for name in names for suite in GROUPS.get(name, [name])))
    choices = ", ".join([*SUITES, *GROUPS])
    if unknown := [suite for suite in suites if suite not in SUITES]:
        raise BadInput(*(f"unknown suite {suite!r}; choose from {choices}" for suite in unknown))
    if not suites:
        raise BadInput(f"name a suite: {choices}")
    # A suite already holds its fresh items.
    return [
        s
        for s in suites
        if s in PUBLISHED or s.removesuffix("-fresh") not in PUBLISHED.keys() & suites
    ]


def draw_suites(names: Iterable[str], settings: Settings) -> Iterator[Document | Case]:
    corpus = cache(lambda: read_corpus(locate("eventstoryline", settings)))
    for suite in expand(names):
        if suite.removesuffix("-fresh") in PUBLISHED:
            yield from _draw_cases(suite, settings)
        else:
            yield from structure.draw(suite, corpus(), settings.seed, settings.limit)


def as_lines(name: str, settings: Settings) -> list[str]:
    """Pairs come in the input format. Where suites share a document, its id names the suite."""
    lines = []
    for part in draw_suites([name], settings):
        if isinstance(part, Case):
            lines.append(part.model_dump_json(exclude_none=True))
            continue
        renamed = part.model_copy(update={"id": f"{part.task}/{part.id}"} if name in GROUPS else {})
        lines.append(renamed.model_dump_json(include=set(Text.model_fields), exclude_none=True))
    return [f"{line}\n" for line in lines]


def _draw_cases(suite: str, settings: Settings) -> list[Case]:
    cases: list[Case] = []
    if suite in PUBLISHED:
        cases += PUBLISHED[suite](locate("causal-illusion", settings))
    if generate := FRESH.get(suite.removesuffix("-fresh")):
        cases += generate(settings.seed)
    strata = defaultdict(list)
    for case in cases:
        strata[tuple(v for name, v in case.slices.items() if "density" not in name)].append(case)
    return fair_order(strata.values(), f"{suite}/{settings.seed}")[: settings.limit]
