"""A document's verdicts -> its graph, root causes and category.

It reads `verdicts`, and passes them to `findings`, where a document's meet. It writes `graphs`.
"""

from collections.abc import Callable

from butfor_services.graph_builder.drafts import Draft
from butfor_shared import topics
from butfor_shared.messages import Graph, Verdict
from butfor_shared.messages.findings import GRAPH_TASK, Finding, GraphOpened
from butfor_shared.runtime import Join, Route, Step


class GraphBuilder:
    def __init__(self, categorise: Callable[[Graph, str], Graph] | None = None) -> None:
        """`categorise` takes a graph and its text. A run folder does that by itself."""
        self._categorise = categorise
        self._open: dict[str, Draft] = {}

    def routes(self) -> list[Route]:
        return [Step(topics.VERDICTS, by_document), Join(topics.FINDINGS, self, limits_input=False)]

    def handle(self, message: GraphOpened | Finding) -> list[Graph]:
        """A verdict for a document that isn't open is a replay, and is dropped."""
        key = message.key
        if isinstance(message, GraphOpened):
            self._open.setdefault(key, Draft(message)).renew(message)
        elif key in self._open:
            self._open[key].add(message.verdict)
        if key not in self._open or not self._open[key].is_complete:
            return []
        draft = self._open.pop(key)
        graph = draft.finish()
        return [self._categorise(graph, draft.text) if self._categorise else graph]

    def give_up(self, key: str, reason: str) -> list[Graph]:
        return [self._open.pop(key).finish(failure=reason)]

    def is_open(self, key: str) -> bool:
        return key in self._open

    def forget(self, key: str) -> None:
        self._open.pop(key, None)

    def __len__(self) -> int:
        return len(self._open)


def by_document(verdict: Verdict) -> list[Finding]:
    return [Finding(verdict=verdict)] if verdict.task == GRAPH_TASK and verdict.version else []
