"""Writes a run's files from its store, and compares runs."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property

from butfor.results import report
from butfor.results.derived import Deriver
from butfor.results.redaction import Redactor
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


def write_results(folder: RunFolder, skipped: Sequence[str] = ()) -> Result:
    folder.database.commit()
    folder.write(VERDICTS, folder.verdict_lines())
    outputs = Outputs([folder])
    if folder.has_documents:
        folder.write(GRAPHS, (graph.model_dump_json() for graph in outputs.graphs()))
    folder.write(REPORT, [outputs.html()])
    # Last, since it is what shows a run to be finished.
    folder.write(METRICS, [outputs.metrics.model_dump_json(indent=2)])
    return result_of(folder, outputs.metrics, skipped)


def result_of(folder: RunFolder, metrics: Metrics, skipped: Sequence[str] = ()) -> Result:
    path, reused = folder.path.resolve(), folder.store.reused()
    return Result(path, metrics, folder.parts(), skipped=tuple(skipped), reused=reused)


class Outputs:
    """The figures and the page of one run, or of several side by side."""

    def __init__(self, folders: Sequence[RunFolder], *, with_text: bool = True) -> None:
        names = [folder.path.resolve().name for folder in folders]
        if len(set(names)) < len(names):
            names = [f"{number}-{name}" for number, name in enumerate(names, start=1)]
        self._folders, self._first = dict(zip(names, folders, strict=True)), folders[0]
        self._sweeps = [folder.manifest.sweep for folder in folders]
        self._is_one, self._with_text = len(folders) == 1, with_text
        self._redactor = Redactor()
        self._page, self._examples, self._summary = PageData(), Examples(), Summary()
        self._documents = DocumentSections(self._page if with_text else None, self._first.store)
        for analysis in self._first.analyses() if self._is_one else ():
            self._documents.add(analysis if with_text else self._redactor.analysis(analysis))
        self._read_verdicts()

    def graphs(self) -> Iterator[Graph]:
        for graph in self._first.graphs() if self._is_one else ():
            yield graph if self._with_text else self._redactor.graph(graph)

    @cached_property
    def metrics(self) -> Metrics:
        metrics = self._summary.metrics(
            self._sweeps[0].id if self._is_one else COMPARED,
            complete=all(folder.is_complete for folder in self._folders.values()),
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

    def _read_verdicts(self) -> None:
        derive = Deriver(self._sweeps[0] if self._is_one else None)
        for verdict in self._first.verdicts() if self._is_one else _side_by_side(self._folders):
            if not self._with_text:
                verdict = self._redactor.verdict(verdict)
            self._summary.add(verdict)
            self._examples.add(who_gave(verdict), verdict)
            for derived in derive(verdict):
                self._summary.add_as(*derived)
                self._examples.add(*derived)

    def _store_of(self, verdict: Verdict) -> AnswerStore:
        return self._folders.get(verdict.variant.partition("/")[0], self._first).store


def _side_by_side(folders: dict[str, RunFolder]) -> Iterator[Verdict]:
    """Each run becomes a variant, and the same case in different runs becomes one item."""
    with closing(open_database("")) as database:
        merged = Ledger(database)
        for name, folder in folders.items():
            for verdict in folder.verdicts():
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
