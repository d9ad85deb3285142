"""A document's verdicts -> its graph, root causes and category.

It reads `verdicts`, and passes them to `findings`, where a document's meet. It writes `graphs`.
"""

from collections.abc import Callable

from butfor_services.graph_builder.drafts import Draft
from butfor_shared import topics
from butfor_shared.messages import Graph, Verdict
from butfor_shared.messages.findings import GRAPH_TASK, Finding, GraphOpened
from butfor_shared.runtime import Join, Route, Step
from butfor_shared.runtime.joining import OpenWork


class GraphBuilder(OpenWork[Draft]):
    def __init__(self, categorise: Callable[[Graph, str], Graph] | None = None) -> None:
        """`categorise` takes a graph and its text. A run folder does that by itself."""
        super().__init__()
        self._categorise = categorise

    def routes(self) -> list[Route]:
        return [Step(topics.VERDICTS, by_document), Join(topics.FINDINGS, self, limits_input=False)]

    def handle(self, message: GraphOpened | Finding) -> list[Graph]:
        """A verdict for a document that isn't open is a replay, and is dropped."""
        key = message.key
        draft = self._open.get(key)
        if isinstance(message, Finding):
            if draft is None:
                return []
            draft.add(message.verdict)
        elif draft is None:
            draft = self._open[key] = Draft(message)
        else:
            draft.renew(message)
        if not draft.is_complete:
            return []
        graph = self._open.pop(key).finish()
        return [self._categorise(graph, draft.text) if self._categorise else graph]

    def give_up(self, key: str, reason: str) -> list[Graph]:
        return [self._open.pop(key).finish(failure=reason)]


def by_document(verdict: Verdict) -> list[Finding]:
    return [Finding(verdict=verdict)] if verdict.task == GRAPH_TASK and verdict.version else []
