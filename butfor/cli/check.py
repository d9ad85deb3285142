"""butfor check."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from butfor.cli import GATE_TRIPPED, INCOMPLETE
from butfor.cli.options import with_options
from butfor.cli.terminal import complain

if TYPE_CHECKING:
    from butfor.checks import Outcome
    from butfor.results.checks import Limit

SHARED = ("model", "samples", "seed", "system", "concurrency", "timeout", "max_tokens", "max_cost")


@with_options(*SHARED, "out", "redo", "kafka", "config", "dry_run")
def check(
    source: Annotated[
        Path,
        typer.Argument(
            help="A report or an abstract. Alone: a table or JSON Lines with source, summary and "
            "optionally id."
        ),
    ],
    summary: Annotated[
        Path | None,
        typer.Argument(help="Its summary or headline: a file, or - for standard input."),
    ] = None,
    fail_if: Annotated[
        list[str] | None,
        typer.Option(
            help="Exit with 1 if any claim is faulty, overstated, reversed or unsupported, or a "
            "root cause is left-out. 'faulty>2' allows two. Repeatable."
        ),
    ] = None,
    **flags: Any,
) -> None:
    """Check a summary's causal claims against its source.

    Writes CSV, a row for each claim. It needs no key, and writes a run folder only with --out.
    """
    from butfor.checks import Outcome, check_all, check_one, plan_check, read_pairs
    from butfor.cli.progress import progress
    from butfor.cli.sweeps import carry_out
    from butfor.results.checks import COLUMNS, MODELS_COLUMNS, Limit
    from butfor.run.loops import run_blocking
    from butfor_shared.settings import load_settings

    dry = bool(flags.pop("dry_run"))
    limits = [Limit.parse(text) for text in fail_if or ()]
    settings = load_settings(**flags)
    pairs = read_pairs(source, summary)
    if dry:
        carry_out(plan_check(pairs, settings, dry=True), dry)
        return
    outcomes: Iterable[Outcome]
    if settings.model or settings.out or settings.kafka:
        try:
            with progress() as watch:
                outcomes = run_blocking(check_all(pairs, settings, watch))
        except KeyboardInterrupt:
            complain("Stopped. With --out, the same command resumes.")
            raise typer.Exit(INCOMPLETE) from None
    else:
        outcomes = (Outcome(pair.id, check_one(pair)) for pair in pairs)
    _show(outcomes, COLUMNS + MODELS_COLUMNS if settings.model else COLUMNS, limits)


def _show(outcomes: Iterable["Outcome"], columns: Sequence[str], limits: list["Limit"]) -> None:
    from butfor.results.checks import count, describe, rows

    checks, is_complete = [], True
    _write([["id", *columns]])
    for name, checked, reason in outcomes:
        if checked is None:
            complain(f"{name}: not checked: {reason}")
            is_complete = False
            continue
        checks.append(checked)
        _write(rows(name, checked, columns))
        if checked.root_cause_kept is False:
            complain(f'{name}: leaves out the root cause: "{checked.root_cause}"')
    counts = count(checks)
    complain(describe(counts))
    if not is_complete:
        raise typer.Exit(INCOMPLETE)
    if tripped := [limit for limit in limits if counts[limit.name] > limit.most]:
        for name, most in tripped:
            complain(f"--fail-if {name}>{most}: found {counts[name]}")
        raise typer.Exit(GATE_TRIPPED)


def _write(rows: Iterable[Sequence[object]]) -> None:
    from butfor.results.spreadsheet import to_csv

    sys.stdout.buffer.write(to_csv(rows).encode())
    sys.stdout.flush()
