"""What a run gives back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from butfor.run.folder import Part, RunFolder
from butfor_services.metrics.figures import Metrics
from butfor_services.model_gateway.store import Reuse
from butfor_shared.messages import Graph, Verdict

if TYPE_CHECKING:
    import networkx
    import pandas

NO_REUSE = Reuse(answers=0, since=None)


@dataclass(frozen=True)
class Result:
    folder: Path
    metrics: Metrics
    parts: Sequence[Part] = field(repr=False)
    skipped: tuple[str, ...] = ()
    """The files that `skip_bad` passed over, each with the reason."""
    passed_over: tuple[str, ...] = ()
    """The files in the input's folders that weren't read, for their suffix."""
    reused: Reuse = NO_REUSE
    """How many answers came from earlier runs in the folder, and the date of the oldest."""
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

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return list(self.iter_verdicts())

    @cached_property
    def graphs(self) -> list[Graph]:
        """One for each document of `identify`."""
        return list(self.iter_graphs())

    def iter_verdicts(self) -> Iterator[Verdict]:
        """The verdicts one at a time, for runs too large to hold."""
        with RunFolder.open(self.folder) as folder:
            for sweep, position in self.parts:
                yield from folder.ledger.verdicts(sweep, position)

    def iter_graphs(self) -> Iterator[Graph]:
        with self._open() as folder:
            yield from folder.graphs()

    def to_dataframe(self) -> "pandas.DataFrame":
        """A row for each verdict. It needs pandas."""
        import pandas

        nested = {"answers", "scores"}
        return pandas.DataFrame([v.model_dump(exclude=nested) for v in self.iter_verdicts()])

    def to_networkx(self) -> "networkx.DiGraph[tuple[str, str]]":
        """Every document's graph in one, with (document, event) as nodes."""
        import networkx

        whole: networkx.DiGraph[tuple[str, str]] = networkx.DiGraph()
        for graph in self.iter_graphs():
            part = graph.to_networkx()
            whole.add_nodes_from(((graph.id, e), data) for e, data in part.nodes(data=True))
            whole.add_edges_from(
                ((graph.id, a), (graph.id, b), d) for a, b, d in part.edges(data=True)
            )
        return whole

    @contextmanager
    def _open(self) -> Iterator[RunFolder]:
        with RunFolder.open(self.folder) as folder:
            if folder.parts() != self.parts:
                raise ValueError(f"a later run has changed {self.folder}; use butfor.load on it")
            yield folder
