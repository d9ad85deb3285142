"""Writes a run's files from its store, and compares runs."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from butfor import report
from butfor.derived import Derived, Deriver
from butfor.report.examples import Examples
from butfor.report.parts import Section
from butfor.result import Result
from butfor.run_folder import METRICS, REPORT, VERDICTS, RunFolder
from butfor_services.metrics.figures import Metrics, ModelRow
from butfor_services.metrics.ledger import Ledger
from butfor_services.metrics.summary import summarise, who_gave
from butfor_services.model_gateway.store import AnswerStore
from butfor_shared.database import open_database
from butfor_shared.messages import Sweep, Verdict

COMPARED = "compared"


@dataclass
class Measured:
    """The figures of one run, or of several side by side."""

    folders: dict[str, RunFolder]
    sweeps: list[Sweep]
    metrics: Metrics
    examples: Examples

    @property
    def sections(self) -> list[Section]:
        return report.sections(self.metrics, self.sweeps)

    def html(self, *, with_text: bool = True) -> str:
        examples = self.examples.dump(self._store_of) if with_text else {"cells": {}}
        return report.render(" and ".join(self.folders), self.metrics, self.sweeps, examples)

    def _store_of(self, verdict: Verdict) -> AnswerStore:
        first = next(iter(self.folders.values()))
        return self.folders.get(verdict.variant.partition("/")[0], first).store


def write_results(folder: RunFolder) -> Result:
    folder.database.commit()
    folder.write(VERDICTS, folder.ledger.lines(folder.manifest.sweep.id))
    measured = measure([folder])
    folder.write(METRICS, [measured.metrics.model_dump_json(indent=2)])
    folder.write(REPORT, [measured.html()])
    return Result(folder.path.resolve(), measured.metrics)


def measure(folders: Sequence[RunFolder]) -> Measured:
    names = [folder.path.resolve().name for folder in folders]
    if len(set(names)) < len(names):
        names = [f"{number}-{name}" for number, name in enumerate(names, start=1)]
    named = dict(zip(names, folders, strict=True))
    sweeps = [folder.manifest.sweep for folder in folders]
    is_one = len(folders) == 1
    examples, deriver = Examples(), Deriver(sweeps[0] if is_one else None)

    def derive(verdict: Verdict) -> Derived:
        examples.add(who_gave(verdict), verdict)
        for derived in deriver(verdict):
            examples.add(*derived)
            yield derived

    progress = [f.ledger.progress(sweep.id) for f, sweep in zip(folders, sweeps, strict=True)]
    metrics = summarise(
        sweeps[0].id if is_one else COMPARED,
        folders[0].ledger.verdicts(sweeps[0].id) if is_one else _side_by_side(named),
        complete=all(each.is_complete for each in progress),
        derive=derive,
    )
    models = _with_spending(metrics.models, folders)
    return Measured(named, sweeps, metrics.model_copy(update={"models": models}), examples)


def _side_by_side(folders: dict[str, RunFolder]) -> Iterator[Verdict]:
    """Each run becomes a variant, and the same case in different runs becomes one item."""
    with closing(open_database("")) as database:
        merged = Ledger(database)
        for name, folder in folders.items():
            for verdict in folder.ledger.verdicts(folder.manifest.sweep.id):
                variant = name if verdict.variant == "default" else f"{name}/{verdict.variant}"
                same = {"sweep": COMPARED, "item": verdict.case, "position": (0, 0)}
                merged.record(
                    verdict.model_copy(update={**same, "id": verdict.id + name, "variant": variant})
                )
        yield from merged.verdicts(COMPARED)


def _with_spending(models: list[ModelRow], folders: Iterable[RunFolder]) -> list[ModelRow]:
    rows = {row.model: row for row in models}
    for folder in folders:
        for model, (calls, tokens, cost) in folder.store.spending().items():
            row = rows.get(model, ModelRow(model=model))
            before = row.cost if row.calls else 0.0
            total = None if cost is None or before is None else before + cost
            spent = {"calls": row.calls + calls, "tokens": row.tokens + tokens, "cost": total}
            rows[model] = row.model_copy(update=spent)
    return list(rows.values())
