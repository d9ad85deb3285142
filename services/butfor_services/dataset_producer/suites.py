"""The audit suites, by name."""

from collections.abc import Iterable, Iterator

from butfor_services.dataset_producer import structure
from butfor_services.dataset_producer.corpora import locate
from butfor_services.dataset_producer.eventstoryline import read_corpus
from butfor_shared.errors import BadInput
from butfor_shared.messages import Document, Text
from butfor_shared.settings import Settings

GROUPS = {"structure": tuple(structure.PARTS)}
SUITES = (*structure.PARTS, "eventstoryline")


def expand(names: Iterable[str]) -> list[str]:
    suites = list(dict.fromkeys(suite for name in names for suite in GROUPS.get(name, [name])))
    choices = ", ".join([*SUITES, *GROUPS])
    if unknown := [suite for suite in suites if suite not in SUITES]:
        raise BadInput(*(f"unknown suite {suite!r}; choose from {choices}" for suite in unknown))
    if not suites:
        raise BadInput(f"name a suite: {choices}")
    return suites


def draw_suites(names: Iterable[str], settings: Settings) -> Iterator[Document]:
    suites = expand(names)
    corpus = read_corpus(locate("eventstoryline", settings))
    for suite in suites:
        yield from structure.draw(suite, corpus, settings.seed, settings.limit)


def as_lines(name: str, settings: Settings) -> list[str]:
    """The suite in the input format. Where suites share a document, its id names the suite."""
    lines = []
    for part in draw_suites([name], settings):
        renamed = part.model_copy(update={"id": f"{part.task}/{part.id}"} if name in GROUPS else {})
        lines.append(renamed.model_dump_json(include=set(Text.model_fields), exclude_none=True))
    return [f"{line}\n" for line in lines]
