"""Labelled reports, and the harder ones that are made from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from butfor_services.pair_finder.statements.sentences import blank_out
from butfor_shared.messages import Block
from butfor_shared.sentences import Span

LEAST_SHARE = 0.6
"""How much of a labelled statement an answer must cover."""


@dataclass(frozen=True)
class LabelledEvent:
    id: str
    role: str
    mentions: list[Span]
    """The best-worded first."""
    vague: list[Span] = field(default_factory=list)
    """Those of the mentions that don't say what was at fault and what was wrong with it."""
    suspected: bool = False
    causes: list[str] = field(default_factory=list)
    addresses: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Report:
    id: str
    text: str
    blocks: tuple[Block, ...]
    events: list[LabelledEvent]
    responses: list[Span]
    actions: list[Span]
    cut: list[Span] = field(default_factory=list)
    """The sentences that give the cause away."""
    is_written: bool = False
    """By a model, and fictional."""

    @property
    def root_causes(self) -> list[LabelledEvent]:
        return [e for e in self.events if e.role == "root-cause" and not e.suspected]

    @property
    def answers(self) -> list[Span]:
        """The passages that state an established root cause."""
        mentions = [m for event in self.root_causes for m in event.mentions]
        vague = [m for event in self.root_causes for m in event.vague]
        return [m for m in mentions if m not in vague] or mentions

    def event_at(self, span: Span) -> LabelledEvent | None:
        """The one with a mention that shares most of the longer of the two, if it is a third."""
        best, most = None, 1 / 3
        for event in self.events:
            for start, end in event.mentions:
                share = shared_length(span, (start, end)) / max(end - start, span[1] - span[0])
                if share > most:
                    best, most = event, share
        return best

    def aftermath_at(self, span: Span) -> str:
        """Whether it is in an "action" or a "response", or "none"."""
        for role, sentences in (("action", self.actions), ("response", self.responses)):
            if any(shared_length(span, sentence) for sentence in sentences):
                return role
        return "none"

    def follows(self, cause: str) -> set[str]:
        """The events that a chain leads to."""
        effects = {event.id: event.causes for event in self.events}
        found, waiting = set(), list(effects[cause])
        while waiting:
            if (event := waiting.pop()) not in found:
                found.add(event)
                waiting += effects.get(event, ())
        return found

    def without_cause(self) -> "Report":
        stated = [m for event in self.root_causes for m in event.mentions]
        return self._without([*self.cut, *stated])

    def without_headings(self) -> "Report":
        return self._without([(b.start, b.end) for b in self.blocks if b.kind == "heading"])

    def _without(self, spans: list[Span]) -> "Report":
        text = blank_out(self.text, spans)

        def left(among: list[Span]) -> list[Span]:
            return [(start, end) for start, end in among if text[start:end].strip()]

        events = [replace(e, mentions=left(e.mentions)) for e in self.events if left(e.mentions)]
        return replace(
            self,
            text=text,
            blocks=tuple(b for b in self.blocks if text[b.start : b.end].strip()),
            events=events,
            responses=left(self.responses),
            actions=left(self.actions),
            cut=left(self.cut),
        )


def shared_length(first: Span, second: Span) -> int:
    return max(0, min(first[1], second[1]) - max(first[0], second[0]))


def states_an_answer(span: Span, answers: Iterable[Span]) -> bool:
    return any(shared_length(span, (a, b)) >= LEAST_SHARE * (b - a) for a, b in answers)
