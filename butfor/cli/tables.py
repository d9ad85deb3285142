"""The closing tables, and the conclusions."""

import shutil
import sys
import textwrap

from butfor.cli.causes import show_root_causes, show_verdicts
from butfor.cli.terminal import say, show_table
from butfor.results.formatting import SUMMARY_FIGURES, describe, dollars, gaps, interval, number
from butfor.results.report.conclusions import conclusions, small_print
from butfor.results.report.parts import by
from butfor.results.result import Result
from butfor.run.estimate import Estimate
from butfor.run.folder import REPORT
from butfor.run.plan import Plan
from butfor_services.metrics.figures import ALL, ClaimRow, Metrics, PairRow, ScoreRow, SummaryRow
from butfor_shared.suites import STRUCTURE

WIDEST = 100


def show_result(result: Result, plan: Plan) -> None:
    metrics = result.metrics
    if plan.command == "identify":
        if not plan.inputs.without_events:
            show_verdicts(result)
        show_root_causes(result)
    for task, rows in by(metrics.pairs, lambda row: row.task).items():
        _show_pairs(task, [row for row in rows if row.source == "run" and row.labelled])
    for task, scores in by(metrics.scores, lambda row: row.task).items():
        _show_scores(task, [r for r in scores if r.subset == ALL and r.source != "ensemble"])
    for task, claims in by(metrics.claims, lambda row: row.task).items():
        _show_claims(task, claims)
    _show_summaries([row for row in metrics.summaries if row.subset == ALL])
    _show_models(metrics)
    show_conclusions(metrics)
    counts = f"{metrics.decided} decided, {metrics.undecided} undecided, {metrics.failed} failed"
    say(f"\n{counts}. The report is {result.folder / REPORT}")


def show_conclusions(metrics: Metrics, differences: str = "") -> None:
    """`differences` says how the runs that are compared were set up differently."""
    if differences:
        _say_wrapped(differences)
    for conclusion in conclusions(metrics):
        say(f"\n{conclusion.word.upper()}: {conclusion.subject}", bold=True)
        for line in conclusion.lines:
            _say_wrapped(line.text, bullet="  - ")
    if notes := small_print(metrics):
        say()
        _say_wrapped(" ".join(notes))


def _say_wrapped(text: str, bullet: str = "") -> None:
    """A pipe gets whole lines, which are easier to search."""
    width = min(WIDEST, shutil.get_terminal_size().columns) if sys.stdout.isatty() else sys.maxsize
    say(textwrap.TextWrapper(width, bullet, " " * len(bullet), break_on_hyphens=False).fill(text))


def show_estimate(estimate: Estimate, plan: Plan) -> None:
    if estimate.sample:
        say("A sample prompt", bold=True)
        say(estimate.sample)
    header = [
        "Model",
        "Calls",
        "Tokens in",
        "Tokens out",
        "Likely cost",
        "At worst",
        "If it thinks",
    ]
    rows = [
        [
            model,
            *(f"{count:,}" for count in (bill.calls, bill.input, bill.output)),
            *map(dollars, (bill.cost, bill.cost_at_worst, bill.cost_if_it_thinks)),
        ]
        for model, bill in estimate.bills.items()
    ]
    show_table(f"Estimate for {estimate.items:,} items; nothing was called", header, rows, 1)
    say("\nAt worst, each sample takes a call of its own and runs to the cap on tokens.")
    say("A model that is cut off while it thinks gets a higher cap, unless --max-tokens is set.")
    say(f"Text would be sent to: {', '.join(plan.hosts) or 'nowhere; it stays in this process'}")
    if estimate.is_sampled:
        say("The documents with very many pairs were priced from a sample of them.")
    if plan.settings.stop_early:
        say("This is for every item. With --stop-early the run may end much sooner.")


def _show_pairs(task: str, rows: list[PairRow]) -> None:
    lines = []
    for judge, group in by(rows, lambda row: row.judge).items():
        for place, row in enumerate(group):
            is_balanced = row.causal_pairs == row.other_pairs or task in STRUCTURE
            lines.append(
                [
                    "" if place else describe(judge),
                    row.subset,
                    str(row.verdicts),
                    number(row.oa),
                    number(row.lean, signed=True),
                    interval(row.lean, signed=True),
                    number(row.cbi) if row.is_mean else "",
                    "" if is_balanced else number(row.f1),
                    gaps(row),
                ]
            )
    header = ["Method", "Subset", "n", "OA", "CBI", "95% interval", "Mean size", "F1", "Of these"]
    show_table(f"{task}: overall accuracy (OA) and causal bias index (CBI)", header, lines, 2)


def _show_scores(task: str, rows: list[ScoreRow]) -> None:
    lines = [
        [
            describe(row.judge),
            str(row.verdicts),
            *map(number, (row.bias, row.sensitivity)),
            gaps(row),
        ]
        for row in rows
    ]
    header = ["Method", "n", "Bias", "Sensitivity", "Of these"]
    show_table(f"{task} (bias: the mean score where there is no effect)", header, lines, 1)


def _show_claims(task: str, rows: list[ClaimRow]) -> None:
    lines = [
        [
            describe(r.judge),
            r.subset,
            str(r.verdicts),
            number(r.causal),
            interval(r.causal),
            gaps(r),
        ]
        for r in rows
        if "," not in r.subset and r.subset != ALL
    ]
    show_table(task, ["Method", "Subset", "n", "Causal, %", "95% interval", "Of these"], lines, 2)


def _show_summaries(rows: list[SummaryRow]) -> None:
    lines = []
    for row in rows:
        figures = [number(getattr(row, name)) for name in SUMMARY_FIGURES.values()]
        lines.append([describe(row.judge), str(row.verdicts), str(row.claims), *figures, gaps(row)])
    show_table("summaries", ["Method", "n", "Claims", *SUMMARY_FIGURES, "Of these"], lines, 1)


def _show_models(metrics: Metrics) -> None:
    rows = [
        [
            row.model,
            *(
                f"{n:,}"
                for n in (row.calls, row.tokens.input, row.tokens.cached, row.tokens.output)
            ),
            dollars(row.cost),
            "" if row.unreadable is None else f"{row.unreadable:.1f}%",
        ]
        for row in metrics.models
    ]
    header = ["Model", "Calls", "Tokens in", "Cached", "Tokens out", "Cost", "Unreadable"]
    show_table("Models (all attempts in this folder)", header, rows, 1)
    for row in metrics.models:
        if row.truncated:
            say(f"{row.model}: {row.truncated:.1f}% of replies were cut off; raise --max-tokens")
