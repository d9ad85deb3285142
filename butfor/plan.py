"""Turns settings and input into a sweep, or says everything that is wrong with them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from butfor.gates import Gate
from butfor.run_folder import Manifest
from butfor_services.dataset_producer import Part, Source
from butfor_services.dataset_producer.inputs import Input, read_documents
from butfor_services.dataset_producer.suites import draw_suites
from butfor_services.model_gateway.caller import Caller
from butfor_services.model_gateway.providers import connect_all
from butfor_services.prompt_renderer.variants import built_in_digest, read_variants
from butfor_shared.errors import BadInput
from butfor_shared.ids import digest
from butfor_shared.messages import Method, Sweep, Variant
from butfor_shared.methods import QUESTIONS, judges
from butfor_shared.settings import Settings

IDENTIFY_MODELS = ("hf/google/flan-t5-base",)
IDENTIFY_METHODS: tuple[Method, ...] = ("potential-outcomes",)
AUDIT_METHODS: tuple[Method, ...] = ("direct", "potential-outcomes")
MAY_HOLD_SECRETS: Any = {
    "kafka_password": True,
    "data_mirror": True,
    "providers": {"__all__": {"base_url"}},
    "models": {"__all__": {"options"}},
}

Watch = Callable[[int, int], None]
"""Is told how many verdicts there are, and how many there will be."""


@dataclass(frozen=True)
class Plan:
    command: str
    settings: Settings
    sweep: Sweep
    source: Source
    callers: list[Caller]
    gates: list[Gate]

    @property
    def out(self) -> Path:
        return self.settings.out or Path("runs", f"{self.command}-{self.sweep.id[:8]}")

    @property
    def manifest(self) -> Manifest:
        used = self.settings.model_dump(mode="json", exclude=MAY_HOLD_SECRETS)
        return Manifest(command=self.command, sweep=self.sweep, settings=used)

    @property
    def verdicts(self) -> int:
        return sum(n * len(judges(self.sweep, kind)) for kind, n in self.source.items.items())

    def served_by(self, identities: Iterable[str]) -> "Plan":
        """On Kafka it is the gateways' settings, not ours, that go into the sweep's id."""
        sweep = make_sweep(self.settings, self.sweep.variants, self.source.digest, *identities)
        return replace(self, sweep=sweep)

    @property
    def hosts(self) -> list[str]:
        """Everywhere that the user's text will go."""
        return sorted({caller.adapter.host for caller in self.callers if caller.adapter.host})


def plan_identify(inputs: Iterable[Input], settings: Settings, *, dry: bool = False) -> Plan:
    documents = islice(read_documents(inputs), settings.limit)
    return _plan("identify", documents, with_defaults(settings), dry)


def plan_audit(suites: Sequence[str], settings: Settings, *, dry: bool = False) -> Plan:
    default = ("direct",) if set(suites) == {"headlines"} else AUDIT_METHODS
    settings = settings.model_copy(update={"method": settings.method or default})
    return _plan("audit", draw_suites(suites, settings), settings, dry)


def with_defaults(settings: Settings) -> Settings:
    """The settings of `identify`, and of a document that comes with no sweep."""
    method = settings.method or IDENTIFY_METHODS
    return settings.model_copy(
        update={"method": method, "model": settings.model or IDENTIFY_MODELS}
    )


def make_sweep(settings: Settings, variants: tuple[Variant, ...], *content: str) -> Sweep:
    """Its id covers everything that could change a verdict."""
    sweep = Sweep(
        id="",
        methods=tuple(sorted(set(settings.method))),
        models=tuple(sorted(set(settings.model))),
        samples=settings.samples,
        trials=settings.trials,
        exact=settings.exact,
        seed=settings.seed,
        max_tokens=settings.max_tokens,
        variants=variants,
    )
    name = digest(sweep.model_dump_json(), built_in_digest(), *content)
    return sweep.model_copy(update={"id": name})


def _plan(command: str, parts: Iterable[Part], settings: Settings, dry: bool) -> Plan:
    problems: list[str] = []
    source, callers, gates = Source(), [], []
    with _noting(problems):
        source.extend(parts)
    with _noting(problems):
        if dry or not settings.kafka:
            callers = connect_all(sorted(set(settings.model)), settings, calls=not dry)
    with _noting(problems):
        variants = read_variants(settings.prompts)
    for text in settings.fail_if:
        with _noting(problems):
            gates.append(Gate.parse(text))
    problems += _conflicts(settings, source, callers)
    if problems:
        source.close()
        raise BadInput(*problems)
    sweep = make_sweep(settings, variants, source.digest, *(caller.identity for caller in callers))
    return Plan(command, settings, sweep, source, callers, gates)


def _conflicts(settings: Settings, source: Source, callers: list[Caller]) -> Iterator[str]:
    if not settings.model:
        yield "name a model with --model, such as --model hf/google/flan-t5-base"
    for kind in source.items:
        if not QUESTIONS[kind].keys() & settings.method:
            yield f"no --method given suits {kind} items; use {', '.join(QUESTIONS[kind])}"
    for method in settings.method if source.items else ():
        if not any(method in QUESTIONS[kind] for kind in source.items):
            yield f"--method {method} doesn't apply to {' or '.join(source.items)} items"
    if "adversarial" in settings.method and source.unlabelled:
        yield f'--method adversarial needs labels, and {source.unlabelled} pairs have no "causal"'
    if settings.kafka and settings.max_cost is not None:
        yield "--max-cost can't be kept with --kafka; price the sweep with --dry-run instead"
    for caller in callers:
        if settings.max_cost is not None and caller.price is None:
            yield (
                f"--max-cost needs a price for {caller.model}; in butfor.toml, under "
                f'[models."{caller.model}"], set price = {{input = ..., output = ...}} '
                "in dollars per million tokens"
            )


@contextmanager
def _noting(problems: list[str]) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        problems += error.problems
