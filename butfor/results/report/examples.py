"""Picks a few verdicts behind each cell of the report, with their prompts and raw replies."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable
from itertools import zip_longest
from math import exp
from typing import Any

import orjson

from butfor.results.report.parts import cell_key
from butfor_services.metrics.figures import Who
from butfor_services.metrics.sheet import subsets_of
from butfor_services.model_gateway.store import AnswerStore
from butfor_shared.messages import Answer, Call, Verdict, Wording

PER_OUTCOME = 2
MOST_BYTES = 5_000_000
LONGEST_TEXT = 6000
MOST_REPLIES = 10


class Examples:
    """Keeps the verdicts with the lowest ids, which is a fixed random sample."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, tuple[str, ...], Who], dict[str, list[Verdict]]] = {}

    def add(self, who: Who, verdict: Verdict) -> None:
        if who.source == "samples":
            return
        outcomes = self._kept.setdefault((verdict.task, subsets_of(verdict), who), {})
        kept = outcomes.setdefault(outcome_of(verdict), [])
        if len(kept) < PER_OUTCOME or verdict.id < kept[-1].id:
            insort(kept, verdict, key=lambda each: each.id)
            del kept[PER_OUTCOME:]

    def fill(self, page: "PageData", store_of: Callable[[Verdict], AnswerStore]) -> None:
        """Every cell gets its first example before any gets a second, while there is room."""
        queues = [
            [(key, v) for rank in zip_longest(*(kept[o] for o in sorted(kept))) for v in rank if v]
            for key, kept in self._kept.items()
        ]
        for (task, subsets, who), verdict in (
            e for rank in zip_longest(*queues) for e in rank if e
        ):
            if page.has_room():
                page.add(verdict, store_of(verdict), [cell_key(task, s, who) for s in subsets])


class PageData:
    """What the page's script reads. A text that several examples share is held once."""

    def __init__(self) -> None:
        self.cells: dict[str, list[int]] = defaultdict(list)
        self.examples: list[dict[str, Any]] = []
        self.texts: dict[str, int] = {}
        self.size = 0

    def has_room(self, share: float = 1) -> bool:
        return self.size < share * MOST_BYTES

    def alias(self, cell: str, others: list[str]) -> None:
        """Gives a cell the first example of each of the others."""
        self.cells[cell] = [self.cells[other][0] for other in others if self.cells.get(other)]

    def add(
        self, verdict: Verdict, store: AnswerStore, cells: list[str], shown: Wording | None = None
    ) -> None:
        wordings = [store.wording(answer.reply) for answer in verdict.answers]
        shown = shown or next(filter(None, wordings), None)
        example = {
            "outcome": outcome_of(verdict),
            "title": _title(verdict),
            "facts": _facts(verdict),
            "passage": [self._text(piece) for piece in split_at_events(shown)] if shown else [],
            "answers": [
                self._answer(answer, wording, store.calls(answer.reply))
                for answer, wording in zip(verdict.answers, wordings, strict=True)
            ],
        }
        for cell in cells:
            self.cells[cell].append(len(self.examples))
        self.examples.append(example)
        self.size += len(orjson.dumps(example))

    def _answer(self, answer: Answer, wording: Wording | None, calls: list[Call]) -> dict[str, Any]:
        prompt = []
        if wording:
            narrowed = next((call.narrowed_to for call in calls if call.narrowed_to), None)
            prompt = [wording.lead, narrowed or wording.passage, wording.question]
        replies = [reply for call in calls for reply in raw_replies(call)]
        return {
            "heading": f"{answer.model}, {answer.question}: {read_as(answer)}",
            "prompt": [self._text(piece) for piece in prompt],
            "replies": [self._text(reply) for reply in replies[:MOST_REPLIES]],
        }

    def _text(self, text: str) -> int:
        if len(text) > LONGEST_TEXT:
            text = f"{text[: LONGEST_TEXT // 2]}\n[left out here]\n{text[-LONGEST_TEXT // 2 :]}"
        if text not in self.texts:
            self.texts[text] = len(self.texts)
            self.size += len(orjson.dumps(text))
        return self.texts[text]


def outcome_of(verdict: Verdict) -> str:
    if verdict.status != "decided":
        return verdict.status
    if verdict.claim:
        return f"claim: {verdict.claim}"
    if verdict.score is not None:
        return (
            "score of 0"
            if verdict.score == 0
            else "high score"
            if verdict.score >= 50
            else "low score"
        )
    if verdict.label is None or verdict.label == verdict.causal:
        return ("" if verdict.label is None else "rightly ") + (
            "causal" if verdict.causal else "not causal"
        )
    return "invented cause" if verdict.causal else "missed cause"


def split_at_events(wording: Wording) -> list[str]:
    """The passage in pieces, every second one an event. Browsers count offsets otherwise."""
    cuts = sorted(offset for span in wording.focus for offset in span)
    return [wording.passage[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]


def raw_replies(call: Call) -> list[str]:
    replies = [sample.text + " [cut off]" * sample.truncated for sample in call.samples]
    if call.first_token:
        odds = (f"{word} {sum(map(exp, found)):.3f}" for word, found in call.first_token.items())
        replies.append(f"[probabilities of the first token: {', '.join(odds)}]")
    return replies


def read_as(answer: Answer) -> str:
    if answer.error:
        return answer.error
    if answer.p_yes is not None:
        return f"yes with probability {answer.p_yes:.2f}"
    shown = (f"{v:g}" if isinstance(v, float) else v or "unreadable" for v in answer.values)
    return f"read as {', '.join(shown)}"


def _title(verdict: Verdict) -> str:
    if verdict.document:
        ends = [verdict.a_label or verdict.a_text, verdict.b_label or verdict.b_text]
        cause, effect = reversed(ends) if verdict.cause == verdict.b else ends
        return f"{cause} {'→' if verdict.cause else '/'} {effect} ({verdict.document})"
    return verdict.headline or verdict.group or verdict.task


def _facts(verdict: Verdict) -> str:
    figures = {
        "probability": verdict.probability,
        "the encoder's": verdict.scores and verdict.scores.forward + verdict.scores.backward,
        "P1": verdict.p_factual,
        "P2": verdict.p_counterfactual,
        "score": verdict.score,
        "true effect": verdict.truth,
    }
    facts = [f"{name} {value:.3g}" for name, value in figures.items() if value is not None]
    return ", ".join(filter(None, [*facts, "narrowed" * verdict.narrowed, verdict.reason]))
