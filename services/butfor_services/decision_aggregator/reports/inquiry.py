"""What the models are asked about the causes that they, or the keyless reading, have proposed.

Each is put to the factual and the counterfactual question. A root cause's sentence is also shown on
its own, where nothing else in the report can sway the answer, to ask whether it is an instruction.
If no model gave a whole graph, three more questions ask whether the report has a cause at all.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from networkx import DiGraph, descendants

from butfor_services.decision_aggregator.reports.panel import Panel, is_yes
from butfor_services.decision_aggregator.reports.proposals import Proposal
from butfor_shared.excerpts import parts, sentence_around
from butfor_shared.messages import Answer, Event
from butfor_shared.messages.documents import CAUSES
from butfor_shared.messages.proposals import KEYLESS, FollowUp, Report, is_same
from butfor_shared.methods import Judge

CALLS_FOR_CAUSES, CALLS_PER_ROOT_CAUSE, CALLS_PER_FACTOR = 22, 5, 2
"""Where each sample is a call. With the controls and the graph, a report takes at most 25."""
MOST_CANDIDATES, MOST_CANDIDATES_WITHOUT_GRAPH = 4, 3
FACTORS = ("trigger", "contributing")
ON_THE_REPORT = {"explained": +1, "identified": +1, "unexplained": -1}
"""The questions on whether a report has a cause, and which way a yes points."""


@dataclass
class Candidate:
    """A cause, as the first witness to name it put it."""

    event: Event
    held: tuple[str, ...] = ()
    """The other causes that would have been enough."""
    witnesses: list[str] = field(default_factory=list)

    def with_probability(self, probability: float | None) -> "Candidate":
        return replace(self, event=self.event.model_copy(update={"probability": probability}))


class Inquiry:
    def __init__(self, text: str, report: Report, judge: Judge, answers: Sequence[Answer]) -> None:
        self.report, self.panel = report, Panel(text, judge, answers)

    def follow_ups(self) -> list[FollowUp]:
        """Those that show the report come in a row, for a server that caches only one prompt."""
        asked = self.panel.follow_ups()
        if not (self.panel.has_answered(asked) and self.panel.usable):
            return asked
        for candidate in [*self.candidates, *self.factors]:
            asked += [self._factual(candidate), self._counterfactual(candidate)]
            if not self.panel.graphs:
                asked += [self._ask(question, candidate) for question in ON_THE_REPORT]
        return asked + [self._instruction(candidate) for candidate in self.candidates]

    @cached_property
    def keyless(self) -> Event | None:
        """The keyless reading's first root cause."""
        stated = (event for event in self.report.events if event.is_root_cause)
        return max(stated, key=lambda event: event.probability or 0, default=None)

    @cached_property
    def candidates(self) -> list[Candidate]:
        """For the root cause. Those that most models name come first, and the keyless one last."""
        named = _merged((p, event) for p in self.panel.usable for event in p.root_causes)
        named.sort(key=lambda candidate: -len(candidate.witnesses))
        most = MOST_CANDIDATES if self.panel.graphs else MOST_CANDIDATES_WITHOUT_GRAPH
        named = named[: most - 1]
        if self.keyless and self.panel.text[slice(*self.keyless.span)].strip():
            _add_or_merge(named, Candidate(self.keyless), KEYLESS)
        return named

    @cached_property
    def factors(self) -> list[Candidate]:
        named = _merged(
            (graph, event)
            for role in FACTORS
            for graph in self.panel.graphs.values()
            for event in graph.events.values()
            if event.role == role and not event.suspected
        )
        calls_left = CALLS_FOR_CAUSES - CALLS_PER_ROOT_CAUSE * len(self.candidates)
        return named[: calls_left // CALLS_PER_FACTOR]

    def p_factual(self, candidate: Candidate) -> float | None:
        return self.panel.share(self._factual(candidate))

    def p_counterfactual(self, candidate: Candidate) -> float | None:
        return self.panel.share(self._counterfactual(candidate))

    def is_instruction(self, candidate: Candidate) -> bool:
        return is_yes(self.panel.share(self._instruction(candidate)))

    def evidence_for(self, candidate: Candidate) -> list[float]:
        """The log odds that the report establishes it, by each question with a readable answer."""
        questions = {self._factual(candidate): +1}
        questions |= {self._ask(name, candidate): sign for name, sign in ON_THE_REPORT.items()}
        answered = [(self.panel.log_odds(question), sign) for question, sign in questions.items()]
        return [sign * log_odds for log_odds, sign in answered if log_odds is not None]

    def _factual(self, candidate: Candidate) -> FollowUp:
        question = "factual-factor" if candidate.event.role in FACTORS else "factual"
        return self._ask(question, candidate, self._statement(candidate.event))

    def _counterfactual(self, candidate: Candidate) -> FollowUp:
        question = "counterfactual-factor" if candidate.event.role in FACTORS else "counterfactual"
        return self._ask(question, candidate, self._statement(candidate.event), candidate.held)

    def _instruction(self, candidate: Candidate) -> FollowUp:
        start, end = sentence_around(self.panel.text, candidate.event.span)
        return self._ask("instruction", candidate, " ".join(self.panel.text[start:end].split()))

    def _statement(self, event: Event) -> str:
        return event.label or self.panel.text[event.start : event.end]

    def _ask(
        self, question: str, candidate: Candidate, about: str = "", held: tuple[str, ...] = ()
    ) -> FollowUp:
        """Of a long report, it shows the part that has the candidate."""
        return FollowUp(
            question=question,
            variant=self.panel.judge.variant,
            models=self.panel.asked_models,
            about=about,
            held=held,
            part=sum(end <= candidate.event.start for _, end in self.panel.parts),
        )


def likely_follow_ups(text: str, report: Report, judge: Judge) -> tuple[FollowUp, ...]:
    """To price a run: what capable models would be asked, if they found the keyless causes."""
    asking = partial(FollowUp, variant=judge.variant, models=judge.models)
    causes = [event for event in report.events if event.role in CAUSES]
    causes.sort(key=lambda event: -(event.probability or 0))
    graphs = [asking(question="graph", part=part) for part in range(len(parts(text)))]
    questions = [
        asking(question=question, about=event.label or "")
        for event in causes[:MOST_CANDIDATES]
        for question in ("factual", "counterfactual", "instruction")
    ]
    return (*graphs, *questions)


def _merged(named: Iterable[tuple[Proposal, Event]]) -> list[Candidate]:
    candidates: list[Candidate] = []
    for proposal, event in named:
        _add_or_merge(candidates, Candidate(event, _stand_ins(proposal, event)), proposal.model)
    return candidates


def _add_or_merge(candidates: list[Candidate], new: Candidate, witness: str) -> None:
    others = (c for c in candidates if witness not in c.witnesses and is_same(c.event, new.event))
    candidate = next(others, new)
    if candidate is new:
        candidates.append(new)
    candidate.witnesses.append(witness)


def _stand_ins(proposal: Proposal, cause: Event) -> tuple[str, ...]:
    """What, by the proposal, would have brought about the same effects without this cause."""
    graph: DiGraph[str] = DiGraph(proposal.links)
    graph.add_node(cause.id)
    following = descendants(graph, cause.id)
    others = (
        other
        for other, effect in proposal.links
        if effect in following and other != cause.id and other not in following
        if other in proposal.backups or proposal.events[effect].needs == "any"
    )
    return tuple(dict.fromkeys(proposal.events[other].label or "" for other in others))
