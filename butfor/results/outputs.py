"""Writes a run's files from its store, and compares runs."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from butfor.results.checks import claims_csv
from butfor.results.incidents import Review, exports, review
from butfor.results.incidents.page import identify_page
from butfor.results.redaction import Redactor
from butfor.results.report import Report, Run
from butfor.results.report.checks import check_page
from butfor.results.result import NO_REVIEW, Result
from butfor.run.folder import CARD, GRAPHS, METRICS, REPORT, VERDICTS, RunFolder
from butfor_shared.messages import Verdict


def write_results(folder: RunFolder, skipped: Sequence[str] = ()) -> Result:
    folder.database.commit()
    folder.write(VERDICTS, folder.verdict_lines())
    outputs = Outputs([folder])
    outputs.write_review()
    folder.write(REPORT, outputs.html())
    if outputs.are_audits:
        folder.write(CARD, [outputs.report.card()])
    # Last, since it is what shows a run to be finished.
    folder.write(METRICS, [outputs.report.metrics.model_dump_json(indent=2)])
    return outputs.result(skipped)


class Outputs:
    """What is shown of one run, or of several side by side.

    Without text, pages and tables are given only redacted results, and no store.
    """

    def __init__(self, folders: Sequence[RunFolder], *, with_text: bool = True) -> None:
        names = [folder.path.resolve().name for folder in folders]
        if len(set(names)) < len(names):
            names = [f"{number}-{name}" for number, name in enumerate(names, start=1)]
        named = dict(zip(names, folders, strict=True))
        self._first, self._with_text, self._redactor = folders[0], with_text, Redactor()
        self.are_audits = all(folder.manifest.command == "audit" for folder in folders)
        self._is_one_check = [folder.manifest.command for folder in folders] == ["check"]
        self.reviews: dict[str, Review] = {}
        """By the runs' names, if all of them are of `identify`."""
        if all(folder.has_documents for folder in folders):
            self.reviews = {name: self._review(folder) for name, folder in named.items()}
        self._runs = [self._run(name, folder) for name, folder in named.items()]

    @cached_property
    def report(self) -> Report:
        """It takes a pass over every verdict."""
        return Report(self._runs)

    def result(self, skipped: Sequence[str] = ()) -> Result:
        """Of one run."""
        return Result(
            folder=self._first.path.resolve(),
            metrics=self.report.metrics,
            review=next(iter(self.reviews.values()), NO_REVIEW),
            parts=self._first.parts(),
            skipped=tuple(skipped),
            reused=self._first.store.reused(),
        )

    def write_review(self) -> None:
        """Of one run: the files in its folder that corrections change, besides the page."""
        for each in self.reviews.values():
            self._first.write(GRAPHS, (graph.model_dump_json() for graph in each.graphs))
            for name, lines in exports.run_files(each):
                self._first.write(name, lines)

    def html(self) -> Iterator[str]:
        """The page's lines. They must be read while the folders are open."""
        if self._is_one_check:
            return check_page(self._runs[0].name, self._runs[0].verdicts())
        if not self.reviews:
            return self.report.html()
        store = self._first.store if self._with_text else None
        return identify_page(self.report, self.reviews, store)

    def tables(self) -> Iterator[tuple[str, str]]:
        """Each CSV file's name and text."""
        if self._is_one_check:
            yield "claims.csv", claims_csv(self._runs[0].verdicts())
        for table in self.report.tables():
            yield table.file_name, table.csv.rstrip()
        if self.reviews:
            yield from exports.tables(self.reviews)

    def mermaid(self) -> str:
        graphs = (graph for each in self.reviews.values() for graph in each.graphs)
        return "\n".join(map(exports.mermaid, graphs))

    def _review(self, folder: RunFolder) -> Review:
        whole = review(folder)
        if self._with_text:
            return whole
        return whole.without_text([self._redactor.graph(graph) for graph in whole.graphs])

    def _run(self, name: str, folder: RunFolder) -> Run:
        def redacted() -> Iterator[Verdict]:
            return map(self._redactor.verdict, folder.verdicts())

        return Run(
            name=name,
            manifest=folder.manifest,
            verdicts=folder.verdicts if self._with_text else redacted,
            store=folder.store if self._with_text else None,
            spending=folder.store.spending(),
            complete=folder.is_complete,
        )
