"""What a run gives back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from butfor.results.incidents import Review, exports
from butfor.results.report.long_form import as_dataframe
from butfor.run.folder import Part, RunFolder
from butfor_services.metrics.figures import Metrics
from butfor_services.model_gateway.store import Reuse
from butfor_shared.messages import Graph, Verdict
from butfor_shared.messages.audits import Assessment

if TYPE_CHECKING:
    import networkx
    import pandas

NO_REVIEW = Review(graphs=[], sources=[], categories=[], groups=[], similar={}, templates=set())


@dataclass(frozen=True)
class Result:
    folder: Path
    metrics: Metrics
    review: Review = field(repr=False)
    parts: Sequence[Part] = field(repr=False)
    reused: Reuse
    """How many answers came from earlier runs in the folder, and the date of the oldest."""
    skipped: tuple[str, ...] = ()
    """The files that `skip_bad` passed over, each with the reason."""
    passed_over: tuple[str, ...] = ()
    """The files in the input's folders that weren't read, for their suffix."""
    tripped: tuple[str, ...] = ()
    """A line for each way in which a `fail_if` gate tripped."""
    named: tuple[str, ...] = ()
    """The ids of the documents that this call named. The run may hold earlier ones too."""

    @property
    def complete(self) -> bool:
        """If not, `metrics.failures` says why, and the same call resumes the run."""
        return self.metrics.complete

    @property
    def passed(self) -> bool:
        """Whether the command would exit with 0: the run is complete, and no gate tripped."""
        return self.complete and not self.tripped

    @property
    def assessments(self) -> list[Assessment]:
        """One for each judge whose verdicts have known right answers."""
        return self.metrics.assessments

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return list(self.iter_verdicts())

    @property
    def graphs(self) -> list[Graph]:
        """One for each document of `identify`, with your corrections."""
        return self.review.graphs

    @property
    def recurring(self) -> list[dict[str, Any]]:
        """The causes that recur, as in recurring.json."""
        return exports.recurring(self.review)

    def iter_verdicts(self) -> Iterator[Verdict]:
        """The verdicts one at a time, for runs too large to hold."""
        with RunFolder.open(self.folder) as folder:
            for sweep, position in self.parts:
                yield from folder.ledger.verdicts(sweep, position)

    def iter_graphs(self) -> Iterator[Graph]:
        """The same as `graphs`, which a result always holds."""
        return iter(self.graphs)

    def to_dataframe(self) -> "pandas.DataFrame":
        """A row for each verdict. It needs pandas."""
        import pandas

        nested = {"answers", "scores"}
        return pandas.DataFrame([v.model_dump(exclude=nested) for v in self.iter_verdicts()])

    def reports_dataframe(self) -> "pandas.DataFrame":
        """A row for each report, as in reports.csv. It needs pandas."""
        import pandas

        return pandas.DataFrame(exports.report_rows(self.review))

    def to_markdown(self, document: str) -> str:
        """One report's findings, for a ticket."""
        return exports.ticket(self.review, document)

    def figures(self) -> "pandas.DataFrame":
        """A row for each judge, suite, subset and figure. It needs pandas."""
        return as_dataframe(self.metrics)

    def to_networkx(self) -> "networkx.DiGraph[tuple[str, str]]":
        """Every document's graph in one, with (document, event) as nodes."""
        import networkx

        whole: networkx.DiGraph[tuple[str, str]] = networkx.DiGraph()
        for graph in self.graphs:
            part = graph.to_networkx()
            whole.add_nodes_from(((graph.id, e), data) for e, data in part.nodes(data=True))
            whole.add_edges_from(
                ((graph.id, a), (graph.id, b), d) for a, b, d in part.edges(data=True)
            )
        return whole
