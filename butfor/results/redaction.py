"""--no-text: copies of a run's results that hold none of its documents' words.

Each copy is built from a list of the fields that are safe, so a new field is left out by default.
"""

import re
from collections import Counter
from typing import Any

from butfor_services.dataset_producer.suites import SUITES
from butfor_shared.messages import Answer, Event, Frozen, Graph, Link, Verdict
from butfor_shared.messages.summaries import Checked, CheckedClaim
from butfor_shared.suites import OWN_PAIRS

LEFT_OUT = "The reason is left out, as it may quote the text."
TASKS = {"identify", "check", OWN_PAIRS, *SUITES}
DATE = re.compile(r"\d{4}-\d\d(-\d\d)?")

# fmt: off
VERDICT_FIELDS = {
    "id", "sweep", "item", "case", "version", "position", "attempt", "status",
    "method", "models", "variant", "trial", "narrowed", "a_span", "b_span", "distance",
    "causal", "could_be", "probability", "p_factual", "p_counterfactual", "delta_p", "scores",
    "label", "score", "truth", "claim", "backups", "p_held",
}
ANSWER_FIELDS = {
    "question", "model", "reply", "snapshot", "p_yes", "how", "temperature",
    "truncated", "refused", "hedged", "narrowed",
}
CLAIM_FIELDS = {
    "span", "quote_span", "status", "probability", "likeliest_fault",
    "p_factual", "p_counterfactual",
}
GRAPH_FIELDS = {
    "category", "corrected", "judge", "version", "status", "sweep", "position", "attempt",
}
# fmt: on
EVENT_FIELDS = {
    *("start", "end", "mentions", "needs", "role"),
    *("suspected", "probability", "addresses_guessed"),
}
LINK_FIELDS = {"probability", "cause_span", "effect_span", "verdict"}


class Redactor:
    """Names that users gave become numbered stand-ins, the same ones wherever they occur."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, ...], int] = {}
        self._counts = Counter[tuple[str, ...]]()

    def verdict(self, verdict: Verdict) -> Verdict:
        document, is_built_in = verdict.document or "", verdict.task in SUITES
        ends = {
            end: self._event_id(document, event)
            for end in ("a", "b", "cause", "effect", "label_cause")
            if (event := getattr(verdict, end)) is not None
        }
        return Verdict(
            **_pick(verdict, VERDICT_FIELDS),
            **ends,
            task=verdict.task if verdict.task in TASKS else self._stand_in("Input", verdict.task),
            document=verdict.document and self._stand_in("Report", document),
            group=verdict.group and self._stand_in("Group", verdict.group),
            slices=verdict.slices if is_built_in else self._slices(verdict.slices),
            reason=verdict.reason and LEFT_OUT,
            checked=verdict.checked and _checked(verdict.checked),
            answers=tuple(map(_answer, verdict.answers)),
        )

    def graph(self, graph: Graph) -> Graph:
        date = graph.meta.get("date") if isinstance(graph.meta, dict) else None
        return Graph(
            **_pick(graph, GRAPH_FIELDS),
            id=self._stand_in("Report", graph.id),
            events=[self._event(graph.id, event) for event in graph.events],
            links=[self._link(graph.id, link) for link in graph.links],
            root_causes=[self._event_id(graph.id, event) for event in graph.root_causes],
            note=graph.note and LEFT_OUT,
            meta={"date": date} if DATE.fullmatch(str(date)) else None,
        )

    def _event(self, document: str, event: Event) -> Event:
        name = self._event_id(document, event.id)
        return Event(
            **_pick(event, EVENT_FIELDS),
            id=name,
            label=name,
            addresses=tuple(self._event_id(document, other) for other in event.addresses),
            backups=tuple(self._event_id(document, other) for other in event.backups),
        )

    def _link(self, document: str, link: Link) -> Link:
        cause, effect = (self._event_id(document, end) for end in (link.cause, link.effect))
        return Link(**_pick(link, LINK_FIELDS), cause=cause, effect=effect)

    def _event_id(self, document: str, event: str) -> str:
        return self._stand_in("Event", event, within=document)

    def _slices(self, slices: dict[str, str]) -> dict[str, str]:
        return {
            self._stand_in("Column", column): self._stand_in("Subset", value)
            for column, value in slices.items()
        }

    def _stand_in(self, kind: str, name: str, within: str = "") -> str:
        if (kind, within, name) not in self._numbers:
            self._counts[kind, within] += 1
            self._numbers[kind, within, name] = self._counts[kind, within]
        return f"{kind} {self._numbers[kind, within, name]}"


def _answer(answer: Answer) -> Answer:
    values = tuple("" if isinstance(value, str) else value for value in answer.values)
    return Answer(**_pick(answer, ANSWER_FIELDS), values=values, error=answer.error and LEFT_OUT)


def _checked(checked: Checked) -> Checked:
    claims = (CheckedClaim(**_pick(c, CLAIM_FIELDS), claim="", quote="") for c in checked.claims)
    return Checked(
        summary="", claims=tuple(claims), root_cause=None, root_cause_kept=checked.root_cause_kept
    )


def _pick(record: Frozen, names: set[str]) -> dict[str, Any]:
    return {name: value for name, value in record if name in names}
