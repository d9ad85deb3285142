"""butfor report, and butfor remove."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from butfor.cli.options import Why
from butfor.cli.terminal import say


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
        bool, typer.Option("--no-text", help="Leave out all of the documents' words.")
    ] = False,
    why: Why = None,
) -> None:
    """Write a run's HTML report again, or compare runs."""
    from butfor.cli.causes import show_why
    from butfor.results.exports import as_markdown, links_as_csv
    from butfor.results.outputs import Outputs, result_of
    from butfor.results.report.parts import Table
    from butfor.run.files import write_privately
    from butfor.run.folder import RunFolder

    name = "report-no-text.html" if no_text else "report.html"
    out = out or (runs[0] / name if len(runs) == 1 else Path("comparison.html"))
    with ExitStack() as stack:
        folders = [stack.enter_context(RunFolder.open(run)) for run in runs]
        outputs = Outputs(folders, with_text=not no_text)
        files = {out: outputs.html()}
        if mermaid:
            files[mermaid] = "\n".join(map(as_markdown, outputs.graphs()))
        if csv:
            for table in (p for s in outputs.sections() for p in s.parts if isinstance(p, Table)):
                files[csv / table.file_name] = table.csv.rstrip()
            if graphs := list(outputs.graphs()):
                files[csv / "links.csv"] = links_as_csv(graphs).rstrip()
        for file, text in files.items():
            write_privately(file, [text])
        for folder in folders:
            folder.exports.add(files)
            if csv:
                folder.exports.delete_tables(csv, but=files)
            if why:
                show_why(result_of(folder, outputs.metrics), why)
    say(f"Wrote {', '.join(str(path) for path in (out, mermaid, csv) if path)}")


def remove(
    run: Annotated[Path, typer.Argument(help="A run folder of identify.")],
    ids: Annotated[list[str], typer.Argument(help="The reports' ids, as its page shows them.")],
) -> None:
    """Erase reports from a run folder, with their prompts, replies and results."""
    from butfor import api
    from butfor.cli.progress import notices

    with notices():
        result = api.remove(run, ids)
    say(f"Erased {len(set(ids))}; {len(result.parts)} remain in {run}")
