"""The documents of an `identify` run, each with its verdicts and its graph."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from butfor_services.decision_aggregator.graphs import Graph, build_graph
from butfor_services.metrics.ledger import Ledger
from butfor_shared.database import Database
from butfor_shared.messages import Method, Sweep, Text, Verdict
from butfor_shared.methods import judges

BEST_FIRST: tuple[Method, ...] = ("calibrated", "encoder", "two-way", "potential-outcomes", "vote")


class Analysis(NamedTuple):
    text: str
    graph: Graph
    verdicts: dict[str, Verdict]
    """Those behind the links, by id."""


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database
        database.execute(
            "CREATE TABLE IF NOT EXISTS documents"
            " (sweep TEXT, position INTEGER, document TEXT, UNIQUE (sweep, position))"
        )

    def keep(self, sweep: str, lines: Iterable[bytes]) -> None:
        rows = ((sweep, position, line.decode()) for position, line in enumerate(lines))
        self._database.executemany("INSERT OR IGNORE INTO documents VALUES (?, ?, ?)", rows)
        self._database.commit()

    def analyses(self, sweep: Sweep, ledger: Ledger) -> Iterator[Analysis]:
        """The graphs come from the best method that was run."""
        ranks = {method: rank for rank, method in enumerate(BEST_FIRST)}
        judge = min(judges(sweep, "pair"), key=lambda j: ranks.get(j.method, len(ranks)))
        per_item = len(judges(sweep, "pair"))
        by_document = groupby(ledger.verdicts(sweep.id), lambda verdict: verdict.position[0])
        position, group = next(by_document, (None, iter(())))
        query = "SELECT position, document FROM documents WHERE sweep = ? ORDER BY position"
        for place, line in self._database.execute(query, [sweep.id]):
            document, verdicts = Text.model_validate_json(line), []
            if place == position:
                verdicts = [v for v in group if (v.method, v.models, v.variant, v.trial) == judge]
                position, group = next(by_document, (None, iter(())))
            expected = ledger.expected(sweep.id, place)
            events = document.events or (expected.events if expected else ())
            awaited = expected.verdicts // per_item if expected else -1
            note = (expected and expected.note) or _gaps(verdicts, awaited)
            graph = build_graph(document.id, document.text, events, verdicts, note)
            yield Analysis(document.text, graph, {v.id: v for v in verdicts if v.causal})


def _gaps(verdicts: list[Verdict], awaited: int) -> str | None:
    """A graph with verdicts missing must not pass for one that found no cause."""
    if len(verdicts) != awaited or any(verdict.status == "failed" for verdict in verdicts):
        return "Some of its pairs have no verdict yet; run the same command again."
    undecided = sum(verdict.status == "undecided" for verdict in verdicts)
    return f"{undecided} of its {awaited} pairs are undecided." if undecided else None
