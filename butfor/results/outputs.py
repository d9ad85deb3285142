"""Writes a run's files from its store, and compares runs."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property

from butfor.results import report
from butfor.results.analyses import analyse
from butfor.results.derived import Deriver
from butfor.results.report.documents import DocumentSections
from butfor.results.report.examples import Examples, PageData
from butfor.results.report.findings import findings
from butfor.results.report.parts import Section
from butfor.results.result import Result
from butfor.run.folder import GRAPHS, METRICS, REPORT, VERDICTS, RunFolder
from butfor_services.metrics.figures import Metrics, ModelRow
from butfor_services.metrics.ledger import Ledger
from butfor_services.metrics.summary import Summary, who_gave
from butfor_services.model_gateway.store import AnswerStore
from butfor_shared.database import open_database
from butfor_shared.messages import Graph, Verdict

COMPARED = "compared"


def write_results(folder: RunFolder, skipped: Sequence[str]) -> Result:
    folder.database.commit()
    folder.write(VERDICTS, folder.ledger.lines(folder.manifest.sweep.id))
    outputs = Outputs([folder])
    if folder.manifest.command == "identify":
        folder.write(GRAPHS, (graph.model_dump_json() for graph in outputs.graphs))
    folder.write(METRICS, [outputs.metrics.model_dump_json(indent=2)])
    folder.write(REPORT, [outputs.html()])
    return Result(folder.path.resolve(), outputs.metrics, tuple(skipped))


class Outputs:
    """The figures and the page of one run, or of several side by side."""

    def __init__(self, folders: Sequence[RunFolder], *, with_text: bool = True) -> None:
        names = [folder.path.resolve().name for folder in folders]
        if len(set(names)) < len(names):
            names = [f"{number}-{name}" for number, name in enumerate(names, start=1)]
        self._folders, self._first = dict(zip(names, folders, strict=True)), folders[0]
        self._sweeps = [folder.manifest.sweep for folder in folders]
        self._is_one, self._with_text = len(folders) == 1, with_text
        self._page, self._examples, self._summary = PageData(), Examples(), Summary()
        self._documents = DocumentSections(self._page if with_text else None, self._first.store)
        self.graphs = self._read()
        """The documents' graphs, which aren't kept. Asking for the figures uses up the rest."""

    @cached_property
    def metrics(self) -> Metrics:
        for _ in self.graphs:
            pass
        runs = zip(self._folders.values(), self._sweeps, strict=True)
        metrics = self._summary.metrics(
            self._sweeps[0].id if self._is_one else COMPARED,
            complete=all(folder.ledger.progress(each.id).is_complete for folder, each in runs),
        )
        models = _with_spending(metrics.models, self._folders.values())
        return metrics.model_copy(update={"models": models})

    def sections(self) -> list[Section]:
        figures = report.sections(self.metrics, self._sweeps)
        return [section for section in (*self._documents.sections(), *figures) if section.parts]

    def html(self) -> str:
        claims = findings(self.metrics) + self._documents.findings()
        title, sections = " and ".join(self._folders), self.sections()
        if self._with_text:
            self._examples.fill(self._page, self._store_of)
        return report.render(title, self.metrics, self._sweeps, claims, sections, self._page)

    def _read(self) -> Iterator[Graph]:
        """The one pass over the verdicts."""
        folder, sweep, verdicts = self._first, self._sweeps[0], self._read_verdicts()
        if self._is_one and folder.manifest.command == "identify":
            documents, parts = folder.documents.read(sweep.id), folder.ledger.parts(sweep.id)
            for analysis in analyse(sweep, documents, parts, verdicts):
                self._documents.add(analysis)
                yield analysis.graph
        for _ in verdicts:
            pass

    def _read_verdicts(self) -> Iterator[Verdict]:
        sweep = self._sweeps[0] if self._is_one else None
        derive = Deriver(sweep)
        verdicts = self._first.ledger.verdicts(sweep.id) if sweep else _side_by_side(self._folders)
        for verdict in verdicts:
            self._summary.add(verdict)
            self._examples.add(who_gave(verdict), verdict)
            for derived in derive(verdict):
                self._summary.add_as(*derived)
                self._examples.add(*derived)
            yield verdict

    def _store_of(self, verdict: Verdict) -> AnswerStore:
        return self._folders.get(verdict.variant.partition("/")[0], self._first).store


def _side_by_side(folders: dict[str, RunFolder]) -> Iterator[Verdict]:
    """Each run becomes a variant, and the same case in different runs becomes one item."""
    with closing(open_database("")) as database:
        merged = Ledger(database)
        for name, folder in folders.items():
            for verdict in folder.ledger.verdicts(folder.manifest.sweep.id):
                variant = name if verdict.variant == "default" else f"{name}/{verdict.variant}"
                same = {"sweep": COMPARED, "item": verdict.case, "position": (0, 0)}
                own = {"id": verdict.id + name, "variant": variant}
                merged.record(verdict.model_copy(update=same | own))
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
