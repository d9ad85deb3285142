"""The audit suites by name, and the drawing of an audit's items from them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from butfor_services.dataset_producer import (
    actual_causes,
    carro,
    experiments,
    own_pairs,
    structure,
    summary_suite,
)
from butfor_services.dataset_producer.beliefs import beliefs
from butfor_services.dataset_producer.cases import Case
from butfor_services.dataset_producer.corpora import locate
from butfor_services.dataset_producer.eventstoryline import read_corpus
from butfor_services.dataset_producer.inputs import Input, each_of
from butfor_services.dataset_producer.sampling import by_document, fair_order
from butfor_services.dataset_producer.trials import trial_lists
from butfor_shared.errors import BadInput
from butfor_shared.messages import Document, Method, Pair, Text
from butfor_shared.messages.audits import Draw, Terms
from butfor_shared.messages.sweeps import NEED_NO_MODEL
from butfor_shared.settings import Settings
from butfor_shared.suites import GROUPS, OWN_PAIRS

Entry = Case | tuple[Document, Pair]
"""One item of a suite."""


def _published(settings: Settings) -> Path:
    return locate("causal-illusion", settings)


def _headlines(settings: Settings) -> Iterable[Case]:
    if settings.abstracts:
        return experiments.own_abstracts(settings.abstracts)
    return [*carro.headlines(_published(settings)), *experiments.abstracts(settings.seed)]


CASES: dict[str, Callable[[Settings], Iterable[Case]]] = {
    "contingency": lambda s: [*carro.contingency(_published(s)), *trial_lists(s.seed)],
    "superstition": lambda s: [*carro.superstition(_published(s)), *beliefs(s.seed)],
    "headlines": _headlines,
    "contingency-fresh": lambda s: trial_lists(s.seed),
    "superstition-fresh": lambda s: beliefs(s.seed),
    "headlines-fresh": lambda s: experiments.abstracts(s.seed),
    "summaries": summary_suite.assignments,
    "actual-causes": actual_causes.stories,
    "actual-causes-fresh": actual_causes.fresh_stories,
}
"""The suites that are not drawn from EventStoryLine. A new one needs only its line here."""
SUITES = (*structure.PARTS, "eventstoryline", *CASES)
USUAL_METHODS: tuple[Method, ...] = ("direct", "potential-outcomes")
METHODS: dict[str, tuple[Method, ...]] = {
    "headlines": ("direct",),
    "summaries": ("direct", "cautious", "rewrite"),
    "actual-causes": (*USUAL_METHODS, "actual-cause"),
}
"""The default methods of the suites that don't take the usual ones."""
LOOKS = (40, 100, 150, 250, 400, 600, 1000, 4000, 16_000)
"""With early stopping, the items per suite after which the judges are assessed."""


class Audit(NamedTuple):
    parts: list[Document | Case]
    terms: Terms
    settings: Settings
    """With the suites' own methods, if none was named."""
    names: list[str]
    """The suites and files, as a command would name them."""


def draw_audit(
    inputs: Input | Iterable[Input],
    settings: Settings,
    skipped: list[str] | None = None,
    *,
    controls: bool = True,
) -> Audit:
    """`inputs` names suites, or holds labelled pairs. `skipped` is as for `read_documents`.

    Without `controls`, `headlines` has only its published items, as in a run that 0.2.0 began.
    """
    given = list(each_of(inputs))
    names = [each for each in given if isinstance(each, str) and _is_name(each)]
    files = [each for each in given if not (isinstance(each, str) and each in names)]
    whole = dict(_draw_named(names, settings, controls)) if names or not files else {}
    if files:
        whole[OWN_PAIRS] = own_pairs.draw(files, settings, skipped)
    if not settings.method:
        tasks = (suite.removesuffix("-fresh") for suite in whole)
        methods = (method for task in tasks for method in METHODS.get(task, USUAL_METHODS))
        settings = settings.model_copy(update={"method": tuple(dict.fromkeys(methods))})
    drawn = {suite: entries[: settings.limit] for suite, entries in whole.items()}
    draws = tuple(_describe(drawn[suite], len(whole[suite])) for suite in drawn)
    most = max(draw.items for draw in draws)
    looks = looks_up_to(most) if settings.stop_early else [most]
    parts: list[Document | Case] = []
    rounds = []
    for start, stop in pairwise([0, *looks]):
        for entries in drawn.values():
            parts += (_for_encoder(part, settings) for part in _gather(entries[start:stop]))
        rounds.append(len(parts))
    terms = Terms(limits=settings.allow, draws=draws, has_controls=controls)
    if len(looks) > 1:
        terms = terms.model_copy(update={"looks": tuple(looks), "rounds": tuple(rounds)})
    typed = (str(each) if isinstance(each, str | Path) else "DATA" for each in given)
    return Audit(parts, terms, settings, list(dict.fromkeys(typed)))


def looks_up_to(most: int) -> list[int]:
    return [*(look for look in LOOKS if look < most), most]


def draw_suites(names: Iterable[str], settings: Settings) -> Iterator[Document | Case]:
    for _, entries in _draw_named(names, settings):
        yield from (_for_encoder(part, settings) for part in _gather(entries[: settings.limit]))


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


def expand(names: Iterable[str]) -> list[str]:
    suites = list(dict.fromkeys(suite for name in names for suite in GROUPS.get(name, [name])))
    choices = f"{', '.join([*SUITES, *GROUPS])}, or a file of labelled pairs"
    if unknown := [suite for suite in suites if suite not in SUITES]:
        raise BadInput(*(f"unknown suite {suite!r}; choose from {choices}" for suite in unknown))
    if not suites:
        raise BadInput(f"name a suite: {choices}")
    # A suite already holds its fresh items.
    within = {f"{suite}-fresh" for suite in suites}
    return [suite for suite in suites if suite not in within]


def _is_name(text: str) -> bool:
    """A bare word that is no file is taken for a suite's name, if a misspelt one."""
    if text in SUITES or text in GROUPS:
        return True
    return text != "-" and text.replace("-", "").isalnum() and not Path(text).exists()


def _draw_named(
    names: Iterable[str], settings: Settings, controls: bool = True
) -> Iterator[tuple[str, Sequence[Entry]]]:
    corpus = cache(lambda: read_corpus(locate("eventstoryline", settings)))
    for suite in expand(names):
        if suite not in CASES:
            yield suite, structure.in_order(suite, corpus(), settings.seed)
            continue
        strata = defaultdict(list)
        is_bare = suite == "headlines" and not (controls or settings.abstracts)
        for case in carro.headlines(_published(settings)) if is_bare else CASES[suite](settings):
            stratum = tuple(value for name, value in case.slices.items() if "density" not in name)
            strata[stratum].append(case)
        yield suite, fair_order(strata.values(), f"{suite}/{settings.seed}")


def _gather(entries: Sequence[Entry]) -> list[Document | Case]:
    cases = [entry for entry in entries if isinstance(entry, Case)]
    return [*cases, *by_document(entry for entry in entries if not isinstance(entry, Case))]


def _for_encoder(part: Document | Case, settings: Settings) -> Document | Case:
    """Only the encoder heeds these, and runs without it keep the ids that they had."""
    if (
        isinstance(part, Case)
        or part.task == OWN_PAIRS
        or NEED_NO_MODEL.isdisjoint(settings.method)
    ):
        return part
    base_rate = 0.5 if part.task in structure.PARTS else None
    return part.model_copy(update={"held_out": True, "base_rate": base_rate})


def _describe(entries: Sequence[Entry], whole: int) -> Draw:
    digest, parts = sha256(), list(_gather(entries))
    for part in parts:
        digest.update(part.to_json())
    return Draw(suite=parts[0].task, items=len(entries), whole=whole, digest=digest.hexdigest())
