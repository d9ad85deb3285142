"""--fail-if: conditions on a run's assessments and figures, for gating a model's release."""

import operator
import re
from collections.abc import Iterator
from typing import NamedTuple, Self

from butfor.results.formatting import describe
from butfor_services.metrics.figures import ALL, Figure, Metrics
from butfor_shared.errors import BadInput
from butfor_shared.messages.audits import JudgeId, result_of
from butfor_shared.suites import GROUPS

FIGURES = (
    *("cbi", "oa", "f1", "precision", "recall", "bias", "sensitivity", "causal"),
    *("faulty", "kept", "undecided", "narrowed"),
)
SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
CONDITIONS = (
    r"(result)\s*(!=)\s*(pass)",
    r"(result)\s*(=)\s*(fail|inconclusive)",
    rf"({'|'.join(FIGURES)})\s*([<>]=?)\s*(\d+(?:\.\d+)?)\s*%?",
)
SCOPES = ("method", "model", "suite")


class Gate(NamedTuple):
    subject: str
    sign: str
    value: str
    scope: dict[str, str]
    """The method, model or suite that it is about. It is about all of those that it omits."""

    @classmethod
    def parse(cls, text: str) -> Self:
        condition, *rest = re.split(rf"\s+({'|'.join(SCOPES)})=", text.strip())
        scope = dict(zip(rest[::2], rest[1::2], strict=True))
        matches = (re.fullmatch(pattern, condition.lower()) for pattern in CONDITIONS)
        found = next(filter(None, matches), None)
        repeats_a_scope = len(scope) < len(rest) // 2
        if not found or repeats_a_scope or not all(scope.values()):
            raise BadInput(
                f"--fail-if {text!r}: write 'result!=pass', 'result=fail', or one of "
                f"{', '.join(FIGURES)}, then < or >, then a number from 0 to 100. It may go on "
                "with method=, model= or suite=, all in quotes: 'cbi>10 method=direct'"
            )
        return cls(found[1], found[2], found[3], scope)

    def trips(self, metrics: Metrics) -> Iterator[str]:
        """What couldn't be measured doesn't pass, and nor does a gate that applies to nothing."""
        rule = " ".join(
            [f"{self.subject}{self.sign}{self.value}", *map("=".join, self.scope.items())]
        )
        is_on_result = self.subject == "result"
        outcomes = list(self._on_results(metrics) if is_on_result else self._on_figures(metrics))
        if not outcomes:
            yield f"{rule}: this run has no such {'assessment' if is_on_result else 'figure'}"
        yield from (f"{rule}: {outcome}" for outcome in outcomes if outcome)

    def _on_results(self, metrics: Metrics) -> Iterator[str | None]:
        """For each assessment that it covers: why it trips, or None."""
        for assessment in metrics.assessments:
            checks = [c for c in assessment.checks if any(map(self._covers_suite, c.suites))]
            if not (checks and self._covers_judge(assessment.judge)):
                continue
            result = result_of(checks)
            if result == "pass" and result_of(assessment.checks) == "pass":
                result = assessment.result  # A narrowed or incomplete run doesn't pass.
            trips = result == self.value if self.sign == "=" else result != self.value
            yield f"the result for {describe(assessment.judge)} is {result}" if trips else None

    def _on_figures(self, metrics: Metrics) -> Iterator[str | None]:
        """For each figure that it covers: why it trips, or None."""
        for row in metrics.rows:
            is_overall = row.source == "run" and row.subset == ALL and hasattr(row, self.subject)
            if not (is_overall and self._covers_judge(row.judge) and self._covers_suite(row.task)):
                continue
            figure, where = getattr(row, self.subject), f"{describe(row.judge)} on {row.task}"
            value = figure.value if isinstance(figure, Figure) else figure
            if value is None:
                yield f"{where} has no such figure"
                continue
            size = abs(value) if self.subject == "cbi" else value
            yield f"{where} has {value:.1f}" if SIGNS[self.sign](size, float(self.value)) else None

    def _covers_judge(self, judge: JudgeId) -> bool:
        has_model = "model" not in self.scope or self.scope["model"] in judge.models
        return has_model and self.scope.get("method", judge.method) == judge.method

    def _covers_suite(self, task: str) -> bool:
        suite = self.scope.get("suite", task).removesuffix("-fresh")
        return task in GROUPS.get(suite, (suite,))
