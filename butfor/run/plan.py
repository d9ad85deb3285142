"""Turns settings and input into a sweep, or says everything that is wrong with them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path
from secrets import token_hex
from typing import Any

from butfor.results.gates import Gate
from butfor.run.additions import Additions
from butfor.run.built_in import digest_of_used
from butfor.run.calibrations import choose, read_calibration
from butfor.run.conflicts import conflicts
from butfor.run.default_folder import default_folder, unfinished_runs
from butfor.run.documents import Recipe
from butfor.run.folder import CORRECTIONS, STORE, RunFolder, require_usable
from butfor.run.holdings import Holdings
from butfor.run.manifest import Manifest, read_manifest
from butfor.run.pipeline import hosts_of
from butfor.run.record import Record, record_of
from butfor.run.removal import erase_replaced
from butfor_services.dataset_producer import Part, Source
from butfor_services.dataset_producer.inputs import Input, InputNotes, each_of, read_documents
from butfor_services.graph_builder.corrections import read_corrections
from butfor_services.model_gateway.caller import Caller
from butfor_services.model_gateway.providers import connect_all
from butfor_services.prompt_renderer.variants import built_in_digest, read_variants
from butfor_shared.errors import BadInput
from butfor_shared.ids import digest
from butfor_shared.messages import Method, Sweep
from butfor_shared.messages.audits import Terms
from butfor_shared.methods import judges
from butfor_shared.settings import Settings, load_settings
from butfor_shared.suites import GROUPS

IDENTIFY_METHODS: tuple[Method, ...] = ("calibrated",)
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
    inputs: Source
    """All that the command names."""
    notes: InputNotes
    callers: list[Caller]
    gates: list[Gate]
    built_ins: str
    """A digest of the weights and special templates that the inputs need."""
    out: Path = Path()
    work: str = ""
    salt: str = ""
    additions: Additions | None = None
    """For `identify`: what the run folder doesn't hold yet."""
    record: Record | None = None

    @property
    def source(self) -> Source:
        """The sweep's parts."""
        return self.additions.source if self.additions else self.inputs

    @property
    def skipped(self) -> list[str]:
        return self.notes.skipped

    @property
    def manifest(self) -> Manifest:
        version = metadata.version("butfor")
        return Manifest(
            version=version,
            command=self.command,
            sweep=self.sweep,
            settings=self.settings.model_dump(mode="json", exclude=MAY_HOLD_SECRETS),
            work=self.work,
            engine=f"{version} {digest(built_in_digest(), self.built_ins)}",
            salt=self.salt,
            terms=self.inputs.terms,
            record=self.record,
        )

    @property
    def hosts(self) -> list[str]:
        return hosts_of(self.callers)

    def total(self, announced: int, parts: int) -> int:
        """How many verdicts there will be, going by the parts that have been announced."""
        if parts >= self.source.parts or self.source.without_events:
            return announced * self.source.parts // max(1, parts)
        return sum(n * len(judges(self.sweep, kind)) for kind, n in self.source.items.items())

    def served_by(self, identities: Sequence[str]) -> "Plan":
        """Settles the folder and the sweep, which depend on who answers. It starts nothing."""
        plan = replace(self, work=self._sweep_id(self.inputs, identities), additions=None)
        out = self.settings.out or default_folder(plan.manifest, self.inputs)
        require_usable(out, self.command)
        plan = replace(plan, out=out, salt=self._salt_for(out))
        salted = [*identities, plan.salt] if plan.salt else identities
        if self.command == "identify":
            plan = replace(plan, additions=plan._find_additions(identities, salted))
        name = self._sweep_id(plan.source, salted)
        return replace(plan, sweep=self.sweep.model_copy(update={"id": name}))

    @contextmanager
    def open_folder(self) -> Iterator[RunFolder]:
        with self.source, RunFolder.create(self.out, self.manifest) as folder:
            folder.begin(self.manifest)
            if self.additions:
                self.additions.record(folder, prune=self.settings.prune)
            yield folder
            if self.additions and self.settings.prune:
                erase_replaced(folder)

    def close(self) -> None:
        self.inputs.close()
        self.source.close()

    def _sweep_id(self, source: Source, identities: Sequence[str]) -> str:
        built_ins = self.built_ins if source is self.inputs else digest_of_used(self.sweep, source)
        return name_sweep(self.sweep, source.digest + built_ins, *identities).id

    def _corrected_reports(self) -> set[str]:
        """Raises BadInput for a fault in the file, which is better found before the run."""
        file = self.settings.corrections or self.out / CORRECTIONS
        if not (self.settings.corrections or file.exists()):
            return set()
        return {correction.report for correction in read_corrections(file)}

    def _salt_for(self, out: Path) -> str:
        """A new run of the same work must ask again, though Kafka still holds the answers."""
        if manifest := read_manifest(out):
            return manifest.salt
        asks_again = self.settings.kafka and self.sweep.models and not self.settings.out
        return token_hex(8) if asks_again else ""

    def _find_additions(self, identities: Sequence[str], salted: Sequence[str]) -> Additions:
        manifest, corrected = self.manifest, self._corrected_reports()
        with ExitStack() as stack:
            exists = (self.out / STORE).exists()
            folder = stack.enter_context(RunFolder.open(self.out)) if exists else None
            if folder and self.callers:
                identities = [folder.store.as_last_seen(c.origin).identity for c in self.callers]
            recipe = Recipe(manifest.choices, digest(*identities), manifest.engine)
            held = Holdings(folder, recipe, self.settings, corrected)
            additions = held.additions(self.inputs, self.notes)
            held.resume(additions, lambda source: self._sweep_id(source, salted))
        return additions


def plan_identify(
    inputs: Input | Iterable[Input], settings: Settings, *, dry: bool = False
) -> Plan:
    notes = InputNotes()
    documents = read_documents(
        inputs,
        notes.skipped if settings.skip_bad else None,
        marks=settings.marks,
        text_columns=settings.text_column,
        notes=notes,
    )
    settings = with_defaults(_with_folders_own(settings))
    return make_plan("identify", _first(documents, settings.limit), settings, notes, dry=dry)


def _with_folders_own(settings: Settings) -> Settings:
    """A run keeps its categories and corrections until a command names others."""
    manifest = read_manifest(settings.out) if settings.out else None
    if manifest is None:
        return settings
    names = {"categories", "corrections"} - settings.model_fields_set
    kept = load_settings(settings.config, **{name: manifest.settings.get(name) for name in names})
    return settings.model_copy(update={name: getattr(kept, name) for name in names})


def plan_audit(inputs: Input | Iterable[Input], settings: Settings, *, dry: bool = False) -> Plan:
    """An audit that release 0.2.0 began has no control items, and resumes without them."""
    given = list(each_of(inputs))
    if settings.out:
        return _plan_audit(given, settings, dry=dry, controls=_has_controls(settings.out))
    begun_without = [path for path in unfinished_runs("audit") if not _has_controls(path)]
    names = [each for each in given if isinstance(each, str)]
    if begun_without and any("headlines" in GROUPS.get(name, [name]) for name in names):
        plan = _plan_audit(given, settings, dry=dry, controls=False)
        if plan.out in begun_without:
            return plan
        plan.close()
    return _plan_audit(given, settings, dry=dry, controls=True)


def _has_controls(out: Path) -> bool:
    earlier = read_manifest(out)
    return earlier is None or bool(earlier.terms and earlier.terms.has_controls)


def _plan_audit(inputs: list[Input], settings: Settings, *, dry: bool, controls: bool) -> Plan:
    from butfor_services.dataset_producer.suites import draw_audit

    notes = InputNotes()
    skipped = notes.skipped if settings.skip_bad else None
    audit = draw_audit(inputs, settings, skipped, controls=controls)
    settings = with_defaults(audit.settings)
    plan = make_plan("audit", audit.parts, settings, notes, dry=dry, terms=audit.terms)
    return replace(plan, record=record_of(audit.names, settings, plan.sweep, plan.inputs.items))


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
        system=settings.system,
        categories=settings.categories if settings.model else (),
    )


def name_sweep(sweep: Sweep, *content: str) -> Sweep:
    """Its id covers everything that could change a verdict."""
    name = digest(sweep.model_dump_json(exclude={"id"}), built_in_digest(), *content)
    return sweep.model_copy(update={"id": name})


def _first(parts: Iterable[Part], limit: int | None) -> Iterator[Part]:
    """Reads to the end even so, since that is when problems in the input are raised."""
    return (part for place, part in enumerate(parts) if limit is None or place < limit)


def make_plan(
    command: str,
    parts: Iterable[Part],
    settings: Settings,
    notes: InputNotes | None = None,
    *,
    dry: bool,
    terms: Terms | None = None,
) -> Plan:
    """Raises BadInput with every problem at once."""
    problems: list[str] = []
    source, callers, gates = Source(terms), [], []
    with _noting(problems):
        source.extend(parts)
    if dry or not settings.kafka:
        with _noting(problems):
            callers = connect_all(sorted(set(settings.model)), settings, calls=not dry)
    with _noting(problems):
        sweep = make_sweep(settings)
    for text in settings.fail_if:
        with _noting(problems):
            gates.append(Gate.parse(text))
    problems += conflicts(settings, source, callers)
    if problems:
        source.close()
        raise BadInput(*problems)
    built_ins = digest_of_used(sweep, source)
    plan = Plan(command, settings, sweep, source, notes or InputNotes(), callers, gates, built_ins)
    return plan.served_by([caller.identity for caller in callers])


@contextmanager
def _noting(problems: list[str]) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        problems += error.problems
