"""The models that read a report: what each can be asked for, and what it has proposed.

Two control questions, about an event that is not in the report, sort them. One that passes both
proposes the whole graph. One that fails the counterfactual control, or whose graph is of no use,
names the root cause in its own words. One that fails the factual control is left out.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from statistics import fmean

from butfor_services.decision_aggregator.reports.proposals import (
    Proposal,
    read_graph,
    read_root_cause,
)
from butfor_shared.excerpts import parts
from butfor_shared.instructions import blank_instructions
from butfor_shared.messages import Answer
from butfor_shared.messages.calibrations import logit
from butfor_shared.messages.proposals import FollowUp
from butfor_shared.methods import Judge

READERS = {"graph": read_graph, "root-cause": read_root_cause}
OVER_CONTEXT = "the report is over its context limit"
SUREST_LOG_ODDS = 10.0
UNANIMOUS_LOG_ODDS = 5.0
"""What samples that all agree count for, where a provider gives no token probabilities."""


class Panel:
    def __init__(self, text: str, judge: Judge, answers: Sequence[Answer]) -> None:
        self.text, self.parts, self.judge = blank_instructions(text), parts(text), judge
        self._answers = {(answer.question, answer.model): answer for answer in answers}

    def follow_ups(self) -> list[FollowUp]:
        asked = self._requests("graph", self._pass_both_controls)
        if self.has_answered(asked):
            others = [m for m in self._pass_factual_control if m not in self.graphs]
            asked += self._requests("root-cause", others)
        return asked

    def has_answered(self, asked: Iterable[FollowUp]) -> bool:
        return all((f.name, model) in self._answers for f in asked for model in f.models)

    @cached_property
    def graphs(self) -> dict[str, Proposal]:
        """The whole graphs that are of use, by model."""
        proposed = {model: self._read("graph", model) for model in self._pass_both_controls}
        return {model: graph for model, graph in proposed.items() if graph.events}

    @cached_property
    def proposals(self) -> dict[str, Proposal]:
        """Every model's, the whole graphs first."""
        others = [model for model in self.judge.models if model not in self.graphs]
        return self.graphs | {model: self._root_cause(model) for model in others}

    @cached_property
    def usable(self) -> list[Proposal]:
        return [proposal for proposal in self.proposals.values() if not proposal.problem]

    @cached_property
    def asked_models(self) -> tuple[str, ...]:
        """Those asked about each cause. The others must not outvote the ones that gave a graph."""
        return tuple(self.graphs) or tuple(proposal.model for proposal in self.usable)

    def share(self, question: FollowUp) -> float | None:
        """Of yes, with each model counting alike. None if no answer is readable."""
        shares = [share for _, share in self._readable(question)]
        return fmean(shares) if shares else None

    def log_odds(self, question: FollowUp) -> float | None:
        """Of yes, at the sampling temperature. It tells a sure answer from a fairly sure one."""
        found = []
        for answer, share in self._readable(question):
            most = UNANIMOUS_LOG_ODDS if answer.p_yes is None else SUREST_LOG_ODDS
            found.append(max(-most, min(logit(share), most)))
        return fmean(found) if found else None

    @cached_property
    def _pass_factual_control(self) -> list[str]:
        """They deny a cause that isn't in the report."""
        control = {m: self._answers["factual-control", m] for m in self.judge.models}
        return [model for model, answer in control.items() if is_no(_share(answer))]

    @cached_property
    def _pass_both_controls(self) -> list[str]:
        """They also see that the incident would have happened without it."""
        models = self._pass_factual_control
        return [m for m in models if is_yes(_share(self._answers["counterfactual-control", m]))]

    def _root_cause(self, model: str) -> Proposal:
        if model in self._pass_factual_control:
            return self._read("root-cause", model)
        if is_over_context(self._answers["factual-control", model]):
            return Proposal(model, problem=OVER_CONTEXT)
        return Proposal(model, problem="it didn't deny a cause that is not in the report")

    def _read(self, question: str, model: str) -> Proposal:
        answers = [self._answers[f.name, model] for f in self._requests(question, [model])]
        if any(map(is_over_context, answers)):
            return Proposal(model, problem=OVER_CONTEXT)
        replies = [answer.values[0] if answer.values else None for answer in answers]
        return READERS[question](model, list(zip(self.parts, replies, strict=True)), self.text)

    def _requests(self, question: str, models: Iterable[str]) -> list[FollowUp]:
        return [
            FollowUp(question=question, variant=self.judge.variant, models=(model,), part=part)
            for model in models
            for part in range(len(self.parts))
        ]

    def _readable(self, question: FollowUp) -> list[tuple[Answer, float]]:
        answers = filter(None, (self._answers.get((question.name, m)) for m in question.models))
        return [(answer, share) for answer in answers if (share := _share(answer)) is not None]


def is_yes(share: float | None) -> bool:
    return share is not None and share > 0.5


def is_no(share: float | None) -> bool:
    return share is not None and share < 0.5


def is_over_context(answer: Answer) -> bool:
    """No retry would mend that, so the model is left out and the report doesn't fail."""
    return "over the model's context limit" in (answer.error or "")


def _share(answer: Answer) -> float | None:
    if answer.p_yes is not None:
        return answer.p_yes
    readable = [value for value in answer.values if isinstance(value, float)]
    return fmean(readable) if readable else None
