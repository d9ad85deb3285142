"""Turns settings and input into a sweep, or says everything that is wrong with them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from butfor.results.gates import Gate
from butfor.run.calibrations import choose, read_calibration
from butfor.run.folder import Manifest, RunFolder
from butfor_services.dataset_producer import Part, Source
from butfor_services.dataset_producer.inputs import Input, read_documents
from butfor_services.model_gateway.caller import Caller
from butfor_services.model_gateway.providers import connect_all
from butfor_services.pair_finder.scoring import needs_encoder, weights_digest
from butfor_services.prompt_renderer.variants import built_in_digest, read_variants
from butfor_shared.errors import BadInput
from butfor_shared.ids import digest
from butfor_shared.local import require_local
from butfor_shared.messages import Method, Sweep
from butfor_shared.messages.sweeps import NEED_NO_MODEL
from butfor_shared.methods import QUESTIONS, judges
from butfor_shared.settings import Settings

IDENTIFY_METHODS: tuple[Method, ...] = ("calibrated",)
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
    skipped: list[str]

    @property
    def out(self) -> Path:
        return self.settings.out or Path("runs", f"{self.command}-{self.sweep.id[:8]}")

    @property
    def manifest(self) -> Manifest:
        used = self.settings.model_dump(mode="json", exclude=MAY_HOLD_SECRETS)
        return Manifest(command=self.command, sweep=self.sweep, settings=used)

    @property
    def uses_encoder(self) -> bool:
        return _uses_encoder(self.sweep.methods, self.source)

    @contextmanager
    def open_folder(self) -> Iterator[RunFolder]:
        with RunFolder.create(self.out, self.manifest) as folder:
            if self.command == "identify":
                folder.documents.keep(self.sweep.id, self.source.lines())
            yield folder

    def total(self, announced: int, parts: int) -> int:
        """How many verdicts there will be, going by the parts that have been announced."""
        if parts >= self.source.parts or self.source.without_events:
            return announced * self.source.parts // max(1, parts)
        return sum(n * len(judges(self.sweep, kind)) for kind, n in self.source.items.items())

    def served_by(self, identities: Iterable[str]) -> "Plan":
        """On Kafka it is the gateways' settings, not ours, that go into the sweep's id."""
        sweep = name_sweep(self.sweep, _content(self.sweep, self.source), *identities)
        return replace(self, sweep=sweep)

    @property
    def hosts(self) -> list[str]:
        """Everywhere that the user's text will go."""
        return sorted({caller.adapter.host for caller in self.callers if caller.adapter.host})


def plan_identify(
    inputs: Input | Iterable[Input], settings: Settings, *, dry: bool = False
) -> Plan:
    skipped: list[str] = []
    documents = read_documents(
        inputs,
        skipped if settings.skip_bad else None,
        marks=settings.marks,
        text_columns=settings.text_column,
    )
    return _plan(
        "identify", _first(documents, settings.limit), with_defaults(settings), dry, skipped
    )


def plan_audit(suites: Sequence[str], settings: Settings, *, dry: bool = False) -> Plan:
    from butfor_services.dataset_producer.suites import draw_suites

    default = ("direct",) if set(suites) == {"headlines"} else AUDIT_METHODS
    settings = with_defaults(settings.model_copy(update={"method": settings.method or default}))
    return _plan("audit", draw_suites(suites, settings), settings, dry, [])


def with_defaults(settings: Settings) -> Settings:
    """The settings of `identify`, and of a document that comes with no sweep."""
    methods, models = settings.method or IDENTIFY_METHODS, settings.model
    if set(methods) == {"encoder"}:
        models = ()
    elif settings.calibration and not models:
        models = read_calibration(settings.calibration).models
    return settings.model_copy(update={"method": methods, "model": models})


def make_sweep(settings: Settings) -> Sweep:
    """A sweep that has no id yet."""
    return Sweep.model_construct(
        id="",
        methods=tuple(sorted(set(settings.method))),
        models=tuple(sorted(set(settings.model))),
        samples=settings.samples,
        trials=settings.trials,
        exact=settings.exact,
        seed=settings.seed,
        max_tokens=settings.max_tokens,
        variants=read_variants(settings.prompts),
        calibration=choose(settings),
        budget=settings.budget,
        base_rate=settings.base_rate,
        held_out=settings.held_out,
    )


def name_sweep(sweep: Sweep, *content: str) -> Sweep:
    """Its id covers everything that could change a verdict."""
    name = digest(sweep.model_dump_json(exclude={"id"}), built_in_digest(), *content)
    return sweep.model_copy(update={"id": name})


def _uses_encoder(methods: Collection[Method], source: Source) -> bool:
    return needs_encoder(methods, has_events=not source.without_events)


def _content(sweep: Sweep, source: Source) -> str:
    return source.digest + (weights_digest() if _uses_encoder(sweep.methods, source) else "")


def _first(parts: Iterable[Part], limit: int | None) -> Iterator[Part]:
    """Reads to the end even so, since that is when problems in the input are raised."""
    return (part for place, part in enumerate(parts) if limit is None or place < limit)


def _plan(
    command: str, parts: Iterable[Part], settings: Settings, dry: bool, skipped: list[str]
) -> Plan:
    problems: list[str] = []
    source, callers, gates = Source(), [], []
    with _noting(problems):
        source.extend(parts)
    if dry or not settings.kafka:
        with _noting(problems):
            callers = connect_all(sorted(set(settings.model)), settings, calls=not dry)
        with _noting(problems):
            if _uses_encoder(settings.method, source):
                require_local("finding events, like --method calibrated or encoder,")
    with _noting(problems):
        sweep = make_sweep(settings)
    for text in settings.fail_if:
        with _noting(problems):
            gates.append(Gate.parse(text))
    problems += _conflicts(settings, source, callers)
    if problems:
        source.close()
        raise BadInput(*problems)
    sweep = name_sweep(sweep, _content(sweep, source), *(caller.identity for caller in callers))
    return Plan(command, settings, sweep, source, callers, gates, skipped)


def _conflicts(settings: Settings, source: Source, callers: list[Caller]) -> Iterator[str]:
    if not settings.model and not NEED_NO_MODEL.issuperset(settings.method):
        yield "name a model with --model, such as --model hf/google/flan-t5-base"
    for kind in source.items:
        if not QUESTIONS[kind].keys() & settings.method:
            yield f"no --method given suits {kind} items; use {', '.join(QUESTIONS[kind])}"
    for method in settings.method if source.items else ():
        if not any(method in QUESTIONS[kind] for kind in source.items):
            yield f"--method {method} doesn't apply to {' or '.join(source.items)} items"
    if "adversarial" in settings.method and (source.unlabelled or source.without_events):
        yield '--method adversarial needs labels, and some pairs have no "causal"'
    if settings.kafka and any(model.startswith("python/") for model in settings.model):
        yield "a Python function can't be the model with `kafka`; serve it over HTTP instead"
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
