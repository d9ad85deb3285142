"""butfor report."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer


def report(
    runs: Annotated[list[Path], typer.Argument(help="Run folders. Several are compared.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="[default: in the run folder, or comparison.html]"),
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write each table.")] = None,
    no_text: Annotated[
        bool, typer.Option("--no-text", help="Leave out passages, prompts and replies.")
    ] = False,
) -> None:
    """Write a run's HTML report again, or compare runs."""
    from butfor.cli.terminal import say
    from butfor.outputs import measure
    from butfor.report.parts import Table
    from butfor.run_folder import RunFolder, write_privately

    name = "report-no-text.html" if no_text else "report.html"
    out = out or (runs[0] / name if len(runs) == 1 else Path("comparison.html"))
    with ExitStack() as stack:
        measured = measure([stack.enter_context(RunFolder.open(run)) for run in runs])
        write_privately(out, [measured.html(with_text=not no_text)])
        if csv:
            for table in (p for s in measured.sections for p in s.parts if isinstance(p, Table)):
                write_privately(csv / table.file_name, [table.csv.rstrip()])
    say(f"Wrote {out}" + (f", and the tables in {csv}" if csv else ""))
