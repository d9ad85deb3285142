"""Reads a sweep's verdicts once, and gives its figures and what follows from them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from butfor_services.metrics.answers import AnswerCounts
from butfor_services.metrics.assessing import assess_all
from butfor_services.metrics.assessing.changes import changes_of
from butfor_services.metrics.assessing.outcomes import Suite, suite_of
from butfor_services.metrics.assessing.pairings import across_runs, remedies
from butfor_services.metrics.figures import Comparison, Metrics
from butfor_services.metrics.illusions import claim_rows, compare_on_illusions, score_rows
from butfor_services.metrics.judges import judge_of, plain_first, run_of
from butfor_services.metrics.pairs import compare_on_pairs, pair_rows
from butfor_services.metrics.summaries import summary_rows
from butfor_services.metrics.table import Clusters, Kind, VerdictTable
from butfor_shared.messages import Verdict
from butfor_shared.messages.audits import Assessment, JudgeId, Terms
from butfor_shared.messages.summaries import CHECKER_ERROR
from butfor_shared.suites import STRUCTURE

MOST_REASONS = 100
COMPARED = "compared"
"""Stands for the sweep, where runs are compared."""


class Summary:
    """Verdicts must be added in the ledger's order."""

    def __init__(self) -> None:
        self._tables: dict[str, VerdictTable] = {}
        self._structure_documents = Clusters()
        self._statuses, self._reasons = Counter[str](), Counter[str]()
        self._answers = AnswerCounts()

    def add(self, verdict: Verdict) -> None:
        # A check of the user's own summary judges no model, so it is only counted.
        if verdict.method != "check":
            self.add_as(judge_of(verdict), verdict)
        self._statuses[verdict.status] += 1
        self._answers.add(verdict)
        reason = verdict.reason if verdict.status == "failed" else None
        if reason and (reason in self._reasons or len(self._reasons) < MOST_REASONS):
            self._reasons[reason] += 1

    def add_as(self, judge: JudgeId, verdict: Verdict) -> None:
        """Also takes what another judge would have made of the last verdict's answers."""
        if verdict.task not in self._tables:
            clusters = self._structure_documents if verdict.task in STRUCTURE else Clusters()
            self._tables[verdict.task] = VerdictTable(verdict, clusters)
        self._tables[verdict.task].add(judge, verdict)

    def assessments(self, terms: Terms, *, complete: bool) -> list[Assessment]:
        complete = complete and not self._statuses["failed"]
        return assess_all(self._suites(), terms, complete=complete)

    def metrics(self, sweep: str, *, complete: bool, terms: Terms | None = None) -> Metrics:
        terms, judges = terms or Terms(), self._suites()
        figures = self._figures(sweep, complete, runs=())
        changes = changes_of(remedies(list(judges)), judges, terms.limits, terms.looks)
        conclusions = {
            "limits": terms.limits,
            "assessments": assess_all(judges, terms, complete=figures.complete),
            "changes": list(changes),
        }
        return figures.model_copy(update=conclusions)

    def compare_runs(self, runs: Mapping[str, Terms], *, complete: Mapping[str, bool]) -> Metrics:
        """Each run's judges are assessed as on its own page, and set against the first run's."""
        judges, assessments = self._suites(), []
        for run, terms in runs.items():
            own = {judge: suites for judge, suites in judges.items() if run_of(judge) == run}
            assessments += assess_all(own, terms, complete=complete[run])
        limits = next(iter(runs.values())).limits
        looks = max((terms.looks for terms in runs.values()), key=len)
        changes = changes_of(list(across_runs(list(judges), list(runs))), judges, limits, looks)
        conclusions = {"limits": limits, "assessments": assessments, "changes": list(changes)}
        figures = self._figures(COMPARED, all(complete.values()), list(runs))
        return figures.model_copy(update=conclusions)

    def _figures(self, sweep: str, complete: bool, runs: Sequence[str]) -> Metrics:
        return Metrics(
            sweep=sweep,
            complete=complete and not self._statuses["failed"],
            decided=self._statuses["decided"],
            undecided=self._statuses["undecided"],
            failed=self._statuses["failed"],
            failures=dict(self._reasons.most_common(5)),
            pairs=[row for table in self._of_kind("pairs") for row in pair_rows(table)],
            scores=[row for table in self._of_kind("scores") for row in score_rows(table)],
            claims=[row for table in self._of_kind("claims") for row in claim_rows(table)],
            summaries=[row for table in self._of_kind("summaries") for row in summary_rows(table)],
            checker_error=CHECKER_ERROR if self._of_kind("summaries") else None,
            comparisons=[row for table in self._tables.values() for row in _compare(table, runs)],
            models=self._answers.rows(),
        )

    def _of_kind(self, kind: Kind) -> list[VerdictTable]:
        return [table for table in self._tables.values() if table.kind == kind]

    def _suites(self) -> dict[JudgeId, list[Suite]]:
        found = defaultdict(list)
        for table in self._tables.values():
            for judge in table.judges if table.cases else ():
                if judge.source == "run" and (suite := suite_of(table, judge)):
                    found[judge].append(suite)
        return {judge: found[judge] for judge in sorted(found, key=plain_first)}


def _compare(table: VerdictTable, runs: Sequence[str]) -> Iterator[Comparison]:
    """Every two judges, with the earlier run's first."""
    is_pairs = table.kind == "pairs"
    compare = compare_on_pairs if is_pairs else compare_on_illusions
    sources = {"run"} if is_pairs else {"run", "reference"}
    places = {run: place for place, run in enumerate(runs)}
    judges = [judge for judge in table.judges if judge.source in sources]
    judges.sort(key=lambda judge: places.get(run_of(judge), len(runs)))
    for first, second in combinations(judges, 2):
        if comparison := compare(table, first, second):
            yield comparison
