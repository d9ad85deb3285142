"""What the models are asked about a report, round by round, and what they have answered.

1. Two control questions, about an event that is not in the report.
2. A model that passes both proposes the graph. One that can't do the counterfactual proposes only
   the root cause, and is asked whether there is any. One that says yes to anything is left out.
3. Each proposed cause, and the keyless reading's, is put to the factual and the counterfactual
   question.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from statistics import fmean

from networkx import DiGraph, descendants

from butfor_services.decision_aggregator.reports.proposals import Proposal, read_proposal
from butfor_shared.excerpts import parts
from butfor_shared.instructions import blank_instructions
from butfor_shared.messages import Answer, Event
from butfor_shared.messages.proposals import KEYLESS, FollowUp, Report, is_same
from butfor_shared.methods import Judge

MOST_ROOT_CAUSES = 4
CALLS_FOR_CAUSES = 20
"""Where each sample is a call, a root cause takes four, and another cause two."""
FACTORS = ("trigger", "contributing")


@dataclass
class Candidate:
    """A cause, as the first witness to name it put it."""

    event: Event
    held: tuple[str, ...] = ()
    """The other causes that would have been enough."""
    witnesses: list[str] = field(default_factory=list)


class Inquiry:
    def __init__(self, text: str, report: Report, judge: Judge, answers: Sequence[Answer]) -> None:
        self.text, self.report, self.judge = blank_instructions(text), report, judge
        self._parts = parts(text)
        self._answers = {(answer.question, answer.model): answer for answer in answers}

    def follow_ups(self) -> list[FollowUp]:
        asked = [self._ask(question, (m,), part=p) for m, question, p in self._proposing()]
        asked += self._unexplained_questions()
        if all((f.name, model) in self._answers for f in asked for model in f.models):
            for candidate in [*self.root_causes, *self.factors] if self.heeded else ():
                asked += self._two_questions(candidate)
        return asked

    @cached_property
    def readers(self) -> tuple[str, ...]:
        """The models that deny a cause that isn't in the report."""
        return tuple(m for m in self.judge.models if is_no(self._share("factual-control", [m])))

    @cached_property
    def reasoners(self) -> tuple[str, ...]:
        """Those of the readers that also see that the incident would have happened without it."""
        return tuple(m for m in self.readers if is_yes(self._share("counterfactual-control", [m])))

    @cached_property
    def proposals(self) -> dict[str, Proposal]:
        """By model, the reasoners first."""
        others = [model for model in self.judge.models if model not in self.reasoners]
        return {model: self._proposal(model) for model in [*self.reasoners, *others]}

    @cached_property
    def heeded(self) -> tuple[str, ...]:
        """The models whose replies are of use."""
        return tuple(model for model, proposal in self.proposals.items() if not proposal.problem)

    @cached_property
    def jury(self) -> tuple[str, ...]:
        """Those that are asked about each cause. The others must not outvote the reasoners."""
        return tuple(model for model in self.heeded if model in self.reasoners) or self.heeded

    @cached_property
    def keyless(self) -> Event | None:
        """The keyless reading's first root cause."""
        stated = (e for e in self.report.events if e.role == "root-cause" and not e.suspected)
        return max(stated, key=lambda event: event.probability or 0, default=None)

    @cached_property
    def root_causes(self) -> list[Candidate]:
        """Those that most models name come first. There is always room for the keyless one."""
        named = self._merged(
            (model, event) for model in self.heeded for event in self.proposals[model].root_causes
        )
        named = sorted(named, key=lambda candidate: -len(candidate.witnesses))
        named = named[: MOST_ROOT_CAUSES - 1]
        if self.keyless and self.text[self.keyless.start : self.keyless.end].strip():
            _join(named, Candidate(self.keyless), KEYLESS)
        return named

    @cached_property
    def factors(self) -> list[Candidate]:
        named = self._merged(
            (model, event)
            for role in FACTORS
            for model in self.heeded
            for event in self.proposals[model].events.values()
            if event.role == role and not event.suspected
        )
        return named[: (CALLS_FOR_CAUSES - 4 * len(self.root_causes)) // 2]

    def p_factual(self, candidate: Candidate) -> float | None:
        return self._share(self._two_questions(candidate)[0].name, self.jury)

    def p_counterfactual(self, candidate: Candidate) -> float | None:
        return self._share(self._two_questions(candidate)[1].name, self.jury)

    def p_unexplained(self) -> float | None:
        """That the report leaves the cause unexplained, in every one of its parts."""
        names = [follow_up.name for follow_up in self._unexplained_questions()]
        shares = [share for name in names if (share := self._share(name, self.jury)) is not None]
        if len(shares) < len(names):
            return None
        if any(self._answers[name, model].p_yes is None for name in names for model in self.jury):
            return (1 + 4 * min(shares)) / 6  # Two samples that agree are far from a certainty.
        return min(shares)

    def _proposal(self, model: str) -> Proposal:
        answers = [self._answers["factual-control", model]]
        answers += (
            self._answers[self._ask(question, (model,), part=part).name, model]
            for proposer, question, part in self._proposing()
            if proposer == model
        )
        if any(map(is_over_context, answers)):
            return Proposal(model, problem="the report is over its context limit")
        if model not in self.readers:
            return Proposal(model, problem="it didn't deny a cause that is not in the report")
        replies = [(p, a.values[0]) for p, a in zip(self._parts, answers[1:], strict=True)]
        return read_proposal(model, replies, self.text, whole_graph=model in self.reasoners)

    def _proposing(self) -> list[tuple[str, str, int]]:
        """Each model, its question, and a part of the report."""
        questions = dict.fromkeys(self.reasoners, "graph")
        questions |= {model: "root-cause" for model in self.readers if model not in questions}
        return [
            (m, name, part) for m, name in questions.items() for part in range(len(self._parts))
        ]

    def _unexplained_questions(self) -> list[FollowUp]:
        models = tuple(model for model in self.readers if model not in self.reasoners)
        every_part = range(len(self._parts)) if models else ()
        return [self._ask("unexplained", models, part=part) for part in every_part]

    def _two_questions(self, candidate: Candidate) -> tuple[FollowUp, FollowUp]:
        event = candidate.event
        part = sum(end <= event.start for _, end in self._parts)
        ending = "" if event.role == "root-cause" else "-factor"
        about = event.label or self.text[event.start : event.end]
        return (
            self._ask(f"factual{ending}", self.jury, about, part=part),
            self._ask(f"counterfactual{ending}", self.jury, about, candidate.held, part),
        )

    def _ask(
        self,
        question: str,
        models: tuple[str, ...],
        about: str = "",
        held: tuple[str, ...] = (),
        part: int = 0,
    ) -> FollowUp:
        variant = self.judge.variant
        return FollowUp(
            question=question, variant=variant, models=models, about=about, held=held, part=part
        )

    def _merged(self, named: Iterable[tuple[str, Event]]) -> list[Candidate]:
        candidates: list[Candidate] = []
        for model, event in named:
            _join(candidates, Candidate(event, _stand_ins(self.proposals[model], event)), model)
        return candidates

    def _share(self, question: str, models: Iterable[str]) -> float | None:
        """Of yes, with each model counting alike. None if no answer is readable."""
        shares = []
        for answer in filter(None, (self._answers.get((question, model)) for model in models)):
            readable = [value for value in answer.values if isinstance(value, float)]
            if answer.p_yes is not None or readable:
                shares.append(fmean(readable) if answer.p_yes is None else answer.p_yes)
        return fmean(shares) if shares else None


def is_yes(share: float | None) -> bool:
    return share is not None and share > 0.5


def is_no(share: float | None) -> bool:
    return share is not None and share < 0.5


def is_over_context(answer: Answer) -> bool:
    """No retry would mend that, so the model is left out and the report doesn't fail."""
    return "over the model's context limit" in (answer.error or "")


def likely_follow_ups(text: str, report: Report, judge: Judge) -> tuple[FollowUp, ...]:
    """To price a run: what capable models would be asked, if they found the keyless causes."""
    asking = partial(FollowUp, variant=judge.variant, models=judge.models)
    causes = [event for event in report.events if event.role in {"root-cause", *FACTORS, "step"}]
    causes.sort(key=lambda event: -(event.probability or 0))
    graphs = [asking(question="graph", part=part) for part in range(len(parts(text)))]
    questions = [
        asking(question=question, about=event.label or "")
        for event in causes[: CALLS_FOR_CAUSES // 4]
        for question in ("factual", "counterfactual")
    ]
    return (*graphs, *questions)


def _join(candidates: list[Candidate], new: Candidate, witness: str) -> None:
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
