"""Gathers one judge's verdicts on a document, and finishes its graph."""

from butfor_services.graph_builder.building import build_graph
from butfor_services.graph_builder.revising import revise
from butfor_shared.messages import Event, Graph, Sweep, Verdict
from butfor_shared.messages.findings import GraphOpened
from butfor_shared.messages.graphs import GraphJudge
from butfor_shared.methods import Judge, judges

BEST_FIRST = ("calibrated", "encoder", "actual-cause", "two-way", "potential-outcomes", "vote")


def best_judge(sweep: Sweep, kind: str) -> Judge:
    """Of the best method that is run. Among equals it is the first, and the graph names it."""
    ranks = {method: rank for rank, method in enumerate(BEST_FIRST)}
    return min(judges(sweep, kind), key=lambda judge: ranks.get(judge.method, len(ranks)))


class Draft:
    def __init__(self, opened: GraphOpened) -> None:
        self._opened, self._judge = opened, best_judge(opened.sweep, "pair")
        self._verdicts: dict[tuple[int, int], Verdict] = {}

    @property
    def text(self) -> str:
        return self._opened.document.text

    @property
    def is_complete(self) -> bool:
        return len(self._verdicts) >= self._opened.items

    def renew(self, opened: GraphOpened) -> None:
        """The document was sent again, perhaps with other `meta`, or to retry what failed."""
        if opened.sweep.attempt >= self._opened.sweep.attempt:
            self._opened = opened
            self._verdicts = {p: v for p, v in self._verdicts.items() if not self._is_retried(v)}

    def add(self, verdict: Verdict) -> None:
        """As in the ledger, the first verdict on a pair wins, unless it failed."""
        judge = (verdict.method, verdict.models, verdict.variant, verdict.trial)
        wanted = self._judge if verdict.a else best_judge(self._opened.sweep, "report")
        if judge != wanted or self._is_retried(verdict):
            return
        earlier = self._verdicts.get(verdict.position)
        if earlier is None or earlier.status == "failed":
            self._verdicts[verdict.position] = verdict

    def finish(self, failure: str | None = None) -> Graph:
        """A graph with verdicts missing must not pass for one that found no cause."""
        opened, document = self._opened, self._opened.document
        verdicts = [self._verdicts[position] for position in sorted(self._verdicts)]
        failed = [verdict for verdict in verdicts if verdict.status == "failed"]
        undecided = sum(verdict.status == "undecided" for verdict in verdicts)
        if failed or failure:
            missing = opened.items - len(verdicts) + len(failed)
            reason = failure or failed[0].reason
            status, note = "failed", f"{missing} of its {opened.items} pairs failed: {reason}"
        elif opened.note:
            status, note = "undecided", opened.note
        elif undecided:
            status, note = "undecided", f"{undecided} of its {opened.items} pairs are undecided."
        else:
            status, note = "decided", ""
        on_pairs = [verdict for verdict in verdicts if verdict.a]
        graph = build_graph(document.id, self._events(), on_pairs, note or None)
        graph = revise(graph, verdicts, document.text)
        return graph.model_copy(
            update={
                "judge": GraphJudge(method=self._judge.method, models=self._judge.models),
                "meta": document.meta,
                "version": opened.version,
                "published": opened.published,
                "quotes": graph.quotes_in(document.text),
                "status": status,
                "note": note or graph.note,
                "sweep": opened.sweep.id,
                "position": opened.position,
                "attempt": opened.sweep.attempt,
            }
        )

    def _events(self) -> list[Event]:
        document = self._opened.document
        given = [
            event.model_copy(
                update={"label": event.label or document.text[event.start : event.end]}
            )
            for event in document.events or ()
        ]
        return given or list(self._opened.detected)

    def _is_retried(self, verdict: Verdict) -> bool:
        return verdict.status == "failed" and verdict.attempt < self._opened.sweep.attempt
