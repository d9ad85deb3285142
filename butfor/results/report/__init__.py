"""The figures, the page and the card of one run, or of several side by side."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from butfor.results.formatting import describe
from butfor.results.report import long_form, rendering
from butfor.results.report.card import write_card
from butfor.results.report.conclusions import (
    cases_key,
    change_key,
    changed_items_section,
    checks_section,
    conclusions,
    small_print,
)
from butfor.results.report.examples import PageData
from butfor.results.report.illusions import illusion_sections
from butfor.results.report.pairs import pair_sections
from butfor.results.report.parts import Section, Table, key_of
from butfor.results.report.record import Facts, differences_in, facts_of, record_sections
from butfor.results.report.runs import Run, as_variants, side_by_side, with_spending
from butfor.results.report.samples import PER_DIFFERENCE, Differences, Example, FigureSamples
from butfor.results.report.sampling import sampling_section
from butfor.results.report.summaries import summary_sections
from butfor_services.decision_aggregator.derived import recorded_judges, smaller_judges
from butfor_services.metrics.figures import Metrics
from butfor_services.metrics.judges import judge_of, run_of
from butfor_services.metrics.summary import Summary
from butfor_services.sampler.reading import read_sample
from butfor_shared.messages import Form, Sample, Verdict
from butfor_shared.messages.audits import JudgeId, Terms

__all__ = ["Report", "Run"]

FIGURE_SECTIONS = (pair_sections, illusion_sections, summary_sections, sampling_section)


class Report:
    def __init__(self, runs: Sequence[Run]) -> None:
        """Reads all of the verdicts. The page reads them once more, for its examples."""
        self._runs, self._is_one = runs, len(runs) == 1
        self._samples = FigureSamples()
        self._differences = Differences(across_runs=not self._is_one)
        self._snapshots: dict[str, set[str]] = defaultdict(set)
        self.page = PageData()
        self.metrics = self._read()

    @cached_property
    def differences(self) -> str:
        """How the runs' set-ups differ, in a sentence. It is empty for one run."""
        return differences_in(self._facts)

    def sections(self) -> list[Section]:
        sweeps = [run.manifest.sweep for run in self._runs]
        sections = [
            changed_items_section(self.metrics, self._differences),
            *(section for build in FIGURE_SECTIONS for section in build(self.metrics, sweeps)),
            checks_section(self.metrics),
            *record_sections(self._runs, self._facts),
        ]
        return [section for section in sections if section.parts]

    def tables(self) -> list[Table]:
        shown = [p for section in self.sections() for p in section.parts if isinstance(p, Table)]
        return [*shown, long_form.as_table(self.metrics)] if self.metrics.rows else shown

    def card(self) -> str:
        return write_card(self._heading, self.metrics, self._runs, self._facts)

    def html(
        self,
        template: str = "report.html",
        package: str = __name__,
        scripts: Sequence[str] = (),
        **values: object,
    ) -> Iterator[str]:
        """As lines. A page that extends report.html names its template, package and scripts."""
        self._add_examples()
        is_audit = any(run.manifest.command == "audit" for run in self._runs)
        own = {
            "title": " and ".join(run.name for run in self._runs),
            "heading": self._heading,
            "metrics": self.metrics,
            "differences": self.differences,
            "conclusions": conclusions(self.metrics),
            "small_print": small_print(self.metrics),
            "sections": self.sections(),
            "card": self.card() if is_audit else "",
            "examples": self.page.data(),
        }
        return rendering.render(
            template, [package, __name__], ["report.js", *scripts], **own | values
        )

    @property
    def _heading(self) -> str:
        if not self._is_one:
            return f"What changed from {' to '.join(run.name for run in self._runs)}"
        return f"Causal bias of {', '.join(self._runs[0].manifest.sweep.models) or 'the encoder'}"

    @cached_property
    def _facts(self) -> dict[str, Facts]:
        return {run.name: facts_of(run, self._snapshots[run.name]) for run in self._runs}

    def _read(self) -> Metrics:
        summary, last_item = Summary(), ""
        for verdict in side_by_side(self._runs):
            summary.add(verdict)
            self._offer_as_example(judge_of(verdict), verdict)
            for judge, derived in self._derived_from(verdict, opens_item=verdict.item != last_item):
                summary.add_as(judge, derived)
                self._offer_as_example(judge, derived)
            last_item = verdict.item
            names = (answer.snapshot for answer in verdict.answers if answer.snapshot)
            self._snapshots[self._run_of(verdict).name].update(names)
        self._differences.finish()
        return self._metrics_of(summary)

    def _derived_from(
        self, verdict: Verdict, *, opens_item: bool
    ) -> Iterator[tuple[JudgeId, Verdict]]:
        """The papers' recorded judges, once for each item, and this judge with fewer answers."""
        if opens_item:
            yield from recorded_judges(verdict, _read_reply)
        if self._is_one:
            yield from smaller_judges(verdict, self._runs[0].manifest.sweep.samples)

    def _offer_as_example(self, judge: JudgeId, verdict: Verdict) -> None:
        self._samples.add(judge, verdict)
        self._differences.add(judge, verdict)

    def _metrics_of(self, summary: Summary) -> Metrics:
        first = self._runs[0]
        terms = {run.name: run.manifest.terms or Terms() for run in self._runs}
        if self._is_one:
            sweep = first.manifest.sweep.id
            metrics = summary.metrics(sweep, complete=first.complete, terms=terms[first.name])
        else:
            metrics = summary.compare_runs(terms, complete={r.name: r.complete for r in self._runs})
        return metrics.model_copy(update={"models": with_spending(metrics.models, self._runs)})

    def _run_of(self, verdict: Verdict) -> Run:
        if self._is_one:
            return self._runs[0]
        return next(run for run in self._runs if run.name == run_of(judge_of(verdict)))

    def _add_examples(self) -> None:
        """Those behind the conclusions come first, in case there is no room for all."""
        if any(run.store is None for run in self._runs):
            return
        for examples in (self._of_assessments(), self._of_differences(), self._samples.examples()):
            for judge, verdict, keys in examples:
                if self.page.has_room() and (store := self._run_of(verdict).store):
                    self.page.add(verdict, store, keys, judge=_name(judge))

    def _of_assessments(self) -> Iterator[Example]:
        wanted: dict[tuple[JudgeId, str], dict[str, None]] = defaultdict(dict)
        for assessment in self.metrics.assessments:
            for check in assessment.checks:
                for case in check.examples:
                    wanted[assessment.judge, case][cases_key(assessment, check.examples)] = None
        if not wanted:
            return
        for verdict in as_variants(self._runs):
            if keys := wanted.pop((judge_of(verdict), verdict.case), None):
                yield Example(judge_of(verdict), verdict, list(keys))

    def _of_differences(self) -> Iterator[Example]:
        for change in self.metrics.changes:
            for verdicts in self._differences.kept(change.first, change.second):
                keys = [change_key(change), change_key(change, verdicts[change.first].case)]
                yield from (Example(j, verdicts[j], keys) for j in (change.first, change.second))
        for row in self.metrics.comparisons:
            kept = self._differences.kept(row.first, row.second, row.task)
            for verdicts in islice(kept, PER_DIFFERENCE // 2):
                keys = [key_of(row.task, row.first, row.second)]
                yield from (Example(j, verdicts[j], keys) for j in (row.first, row.second))


def _read_reply(text: str, form: Form) -> float | str | None:
    return read_sample(Sample(text=text), form, reasoned=False)


def _name(judge: JudgeId) -> str:
    return describe(judge) + (f", from the first {judge.samples} samples" if judge.samples else "")
