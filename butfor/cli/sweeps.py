"""butfor identify, and butfor audit."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from butfor.cli import GATE_TRIPPED, INCOMPLETE
from butfor.cli.options import Why, with_sweep_options
from butfor.cli.terminal import complain, say

if TYPE_CHECKING:
    from butfor.results.result import Result
    from butfor.run.plan import Plan
    from butfor_services.model_gateway.store import Reuse


@with_sweep_options
def identify(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            help="Reports, tables, JSON Lines, folders of them, or - for standard input."
        ),
    ],
    why: Why = None,
    categories: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own kinds of root cause, as a YAML list."),
    ] = None,
    corrections: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="[default: corrections.yaml in the run folder]"),
    ] = None,
    prune: Annotated[
        bool | None,
        typer.Option("--prune", help="Erase the reports in --out that are not among the inputs."),
    ] = None,
    **flags: Any,
) -> None:
    """Find what caused what in your own documents."""
    from butfor.run.plan import plan_identify
    from butfor_shared.settings import load_settings

    dry = bool(flags.pop("dry_run"))
    settings = load_settings(categories=categories, corrections=corrections, prune=prune, **flags)
    carry_out(plan_identify(inputs, settings, dry=dry), dry, why)


@with_sweep_options
def audit(
    suites: Annotated[
        list[str],
        typer.Argument(
            help="text-length, event-count, event-distance (together: structure), eventstoryline, "
            "contingency, superstition, headlines (together: illusion), contingency-fresh, "
            "superstition-fresh, headlines-fresh, summaries, actual-causes, actual-causes-fresh; "
            "or files of your own labelled pairs."
        ),
    ],
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=N", help="A limit for the judges, such as cbi=15. Repeatable."),
    ] = None,
    stop_early: Annotated[
        bool | None,
        typer.Option("--stop-early", help="Stop each judge once its assessment is settled."),
    ] = None,
    reports: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Your own reports, for the suite summaries. Repeatable."),
    ] = None,
    abstracts: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own abstracts, for the suite headlines."),
    ] = None,
    **flags: Any,
) -> None:
    """Measure where models invent causes or miss them."""
    from butfor.run.plan import plan_audit
    from butfor_shared.settings import load_settings

    dry = bool(flags.pop("dry_run"))
    settings = load_settings(
        allow=allow, stop_early=stop_early, reports=reports, abstracts=abstracts, **flags
    )
    carry_out(plan_audit(suites, settings, dry=dry), dry)


def carry_out(plan: "Plan", dry: bool, why: str | None = None) -> None:
    from butfor.cli.progress import progress
    from butfor.run.local import run
    from butfor.run.loops import run_blocking

    if dry:
        from butfor.cli.tables import show_estimate
        from butfor.run.estimate import estimate

        show_estimate(run_blocking(estimate(plan)), plan)
        return
    try:
        with progress() as watch:
            result = run_blocking(run(plan, watch))
    except KeyboardInterrupt:
        complain("Stopped. The run folder has the results so far; the same command resumes.")
        raise typer.Exit(INCOMPLETE) from None
    _conclude(result, plan, why)


def _conclude(result: "Result", plan: "Plan", why: str | None) -> None:
    from butfor.cli import causes, tables

    tables.show_result(result, plan)
    if why:
        causes.show_why(result, why)
    if plan.sweep.models:
        say(_describe_reuse(result.reused))
    if not result.complete:
        for reason, count in result.metrics.failures.items():
            complain(f"{count} failed: {reason}")
        complain("The run is incomplete; the same command resumes it.")
        raise typer.Exit(INCOMPLETE)
    if result.tripped:
        complain("\n".join(f"--fail-if {line}" for line in result.tripped))
        raise typer.Exit(GATE_TRIPPED)


def _describe_reuse(reused: "Reuse") -> str:
    if not reused.answers:
        return "Answers reused from earlier runs: none"
    since = f"{reused.since:%Y-%m-%d %H:%M} UTC" if reused.since else "release 0.2.0"
    return f"Answers reused from earlier runs: {reused.answers:,}, the oldest from {since}"
