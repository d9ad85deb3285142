"""Verdicts as the page's dialog shows them, with their prompts and raw replies."""

from collections import defaultdict
from collections.abc import Sequence
from math import exp
from typing import Any

import orjson

from butfor_services.model_gateway.store import AnswerStore
from butfor_shared.messages import Answer, Call, Verdict, Wording

MOST_BYTES = 5_000_000
LONGEST_TEXT = 6000
MOST_REPLIES = 10


class PageData:
    """What the page's script reads. A text that several examples share is held once."""

    def __init__(self) -> None:
        self.cells: dict[str, list[int]] = defaultdict(list)
        self.examples: list[dict[str, Any]] = []
        self.texts: dict[str, int] = {}
        self.size = 0
        self._places: dict[tuple[str, str, Wording | None], int] = {}

    def data(self) -> dict[str, Any]:
        return {"cells": self.cells, "examples": self.examples, "texts": list(self.texts)}

    def has_room(self, share: float = 1) -> bool:
        return self.size < share * MOST_BYTES

    def add(
        self,
        verdict: Verdict,
        store: AnswerStore,
        cells: Sequence[str],
        shown: Wording | None = None,
        *,
        judge: str = "",
    ) -> None:
        name = (verdict.id, judge, shown)
        if name not in self._places:
            self._places[name] = len(self.examples)
            self.examples.append(self._example(verdict, store, shown, judge))
            self.size += len(orjson.dumps(self.examples[-1]))
        for cell in cells:
            self.cells[cell].append(self._places[name])

    def _example(
        self, verdict: Verdict, store: AnswerStore, shown: Wording | None, judge: str
    ) -> dict[str, Any]:
        wordings = [store.wording(answer.reply) for answer in verdict.answers]
        shown = shown or next(filter(None, wordings), None)
        return {
            "outcome": outcome_of(verdict),
            "title": title_of(verdict),
            "facts": "; ".join(filter(None, [judge, _facts(verdict)])),
            "passage": [self._text(piece) for piece in split_at_events(shown)] if shown else [],
            "answers": [
                self._answer(answer, wording, store.calls(answer.reply))
                for answer, wording in zip(verdict.answers, wordings, strict=True)
            ],
        }

    def _answer(self, answer: Answer, wording: Wording | None, calls: list[Call]) -> dict[str, Any]:
        prompt = []
        if wording:
            narrowed = next((call.shown(wording) for call in calls if call.narrowed), None)
            prompt = [wording.lead, narrowed or wording.passage, wording.question]
        replies = [reply for call in calls for reply in raw_replies(call)]
        return {
            "heading": f"{answer.model}, {answer.question}: {read_as(answer)}",
            "system": self._text(wording.system if wording else ""),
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
    if checked := verdict.checked:
        if checked.faulty:
            return "faulty"
        return "root cause left out" if checked.root_cause_kept is False else "supported"
    if verdict.claim:
        return f"claim: {verdict.claim}" + (", on an experiment" if verdict.label else "")
    if verdict.score is not None:
        size = (
            "high score" if verdict.score >= 50 else "low score" if verdict.score else "score of 0"
        )
        return f"{size} for {'a real' if verdict.label else 'no'} effect"
    said = "causal" if verdict.causal else "not causal"
    if verdict.label is None:
        return said
    if verdict.label == verdict.causal:
        return f"rightly {said}"
    return "invented cause" if verdict.causal else "missed cause"


def split_at_events(wording: Wording) -> list[str]:
    """The passage in pieces, every second one an event. Browsers count offsets otherwise."""
    cuts = sorted(offset for span in wording.focus for offset in span)
    return [wording.passage[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]


def raw_replies(call: Call) -> list[str]:
    replies = [f"{s.text} [cut off]" if s.truncated else s.text for s in call.samples]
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


def title_of(verdict: Verdict) -> str:
    if verdict.document:
        ends = [verdict.a_label or verdict.a_text, verdict.b_label or verdict.b_text]
        cause, effect = reversed(ends) if verdict.cause and verdict.cause == verdict.b else ends
        return f"{cause} {'→' if verdict.cause else '/'} {effect} ({verdict.document})"
    if verdict.checked:
        return verdict.checked.summary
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
    if verdict.checked:
        facts += [f"{claim.status}: “{claim.claim}”" for claim in verdict.checked.faulty]
    if verdict.narrowed:
        facts.append("narrowed")
    return ", ".join(filter(None, [*facts, verdict.reason]))
