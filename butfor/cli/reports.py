"""butfor report."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from butfor.cli.options import Why


def report(
    runs: Annotated[list[Path], typer.Argument(help="Run folders. Several are compared.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="[default: in the run folder, or comparison.html]"),
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write each table.")] = None,
    mermaid: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the graphs, as Markdown.")
    ] = None,
    no_text: Annotated[
        bool, typer.Option("--no-text", help="Leave out passages, prompts and replies.")
    ] = False,
    why: Why = None,
) -> None:
    """Write a run's HTML report again, or compare runs."""
    from butfor.cli.causes import show_why
    from butfor.cli.terminal import say
    from butfor.results.exports import as_markdown, links_as_csv
    from butfor.results.outputs import Outputs
    from butfor.results.report.parts import Table
    from butfor.results.result import Result
    from butfor.run.folder import RunFolder, write_privately

    name = "report-no-text.html" if no_text else "report.html"
    out = out or (runs[0] / name if len(runs) == 1 else Path("comparison.html"))
    with ExitStack() as stack:
        folders = [stack.enter_context(RunFolder.open(run)) for run in runs]
        outputs = Outputs(folders, with_text=not no_text)
        graphs = list(outputs.graphs) if csv or mermaid else []
        write_privately(out, [outputs.html()])
        if mermaid:
            write_privately(mermaid, map(as_markdown, graphs))
        if csv:
            for table in (p for s in outputs.sections() for p in s.parts if isinstance(p, Table)):
                write_privately(csv / table.file_name, [table.csv.rstrip()])
        if csv and graphs:
            write_privately(csv / "links.csv", [links_as_csv(graphs).rstrip()])
        for folder in folders if why else ():
            show_why(Result(folder.path, Outputs([folder]).metrics), why)
    say(f"Wrote {', '.join(str(path) for path in (out, mermaid, csv) if path)}")
