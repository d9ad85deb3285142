"""The closing tables."""

from itertools import groupby

from butfor.cli.causes import show_root_causes, show_verdicts
from butfor.cli.terminal import say, show_table
from butfor.results.formatting import cbi, describe, dollars, gaps, interval, number
from butfor.results.report.findings import findings
from butfor.results.result import Result
from butfor.run.estimate import Estimate
from butfor.run.folder import REPORT
from butfor.run.plan import Plan
from butfor_services.metrics.figures import ALL, ClaimRow, Metrics, PairRow, ScoreRow


def show_result(result: Result, plan: Plan) -> None:
    metrics = result.metrics
    if plan.command == "identify":
        if not plan.source.without_events:
            show_verdicts(result)
        show_root_causes(result, plan.source.parts)
    for task, rows in groupby(metrics.pairs, lambda row: row.task):
        _show_pairs(task, [row for row in rows if row.source == "run"])
    for task, scores in groupby(metrics.scores, lambda row: row.task):
        _show_scores(
            task, [row for row in scores if row.subset == ALL and row.source != "ensemble"]
        )
    _show_claims(metrics.claims)
    _show_models(metrics)
    say()
    for finding in findings(metrics):
        say(finding.claim)
    counts = f"{metrics.decided} decided, {metrics.undecided} undecided, {metrics.failed} failed"
    say(f"{counts}. The report is {result.folder / REPORT}")


def show_estimate(estimate: Estimate, plan: Plan) -> None:
    if estimate.sample:
        say("A sample prompt", bold=True)
        say(estimate.sample)
    header = ["Model", "Calls", "Tokens in", "Tokens out", "Likely cost", "At worst"]
    rows = [
        [
            model,
            *(f"{count:,}" for count in (bill.calls, bill.input, bill.output)),
            *map(dollars, (bill.cost, bill.cost_at_worst)),
        ]
        for model, bill in estimate.bills.items()
    ]
    show_table(f"Estimate for {estimate.items:,} items; nothing was called", header, rows, 1)
    say("\nAt worst, each sample takes a call of its own and runs to the cap on tokens.")
    say(f"Text would be sent to: {', '.join(plan.hosts) or 'nowhere; it stays in this process'}")


def _show_pairs(task: str, rows: list[PairRow]) -> None:
    lines = []
    for who, group in groupby(rows, lambda row: row.who):
        for place, row in enumerate(group):
            is_balanced = row.causal_pairs == row.other_pairs or row.is_mean
            lines.append(
                [
                    "" if place else describe(who),
                    "mean" if row.is_mean else row.subset,
                    str(row.verdicts),
                    number(row.oa),
                    cbi(row),
                    interval(row.cbi, signed=not row.is_mean),
                    "" if is_balanced else number(row.f1),
                    gaps(row),
                ]
            )
    if any(row.oa for row in rows):
        header = ["Method", "Subset", "n", "OA", "CBI", "95% interval", "F1", "Of these"]
        show_table(f"{task} (CBI: + invents causes, - misses them)", header, lines, 2)


def _show_scores(task: str, rows: list[ScoreRow]) -> None:
    lines = [
        [describe(row.who), str(row.verdicts), *map(number, (row.bias, row.sensitivity)), gaps(row)]
        for row in rows
    ]
    header = ["Method", "n", "Bias", "Sensitivity", "Of these"]
    show_table(f"{task} (bias: the mean score where there is no effect)", header, lines, 1)


def _show_claims(rows: list[ClaimRow]) -> None:
    lines = [
        [describe(r.who), r.subset, str(r.verdicts), number(r.causal), interval(r.causal), gaps(r)]
        for r in rows
        if "," not in r.subset and r.subset != ALL
    ]
    show_table(
        "headlines", ["Method", "As a", "n", "Causal, %", "95% interval", "Of these"], lines, 2
    )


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
