"""butfor report, and butfor remove."""

from collections.abc import Iterable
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
    ticket: Annotated[
        str | None, typer.Option(metavar="ID", help="Print one report as Markdown, for a ticket.")
    ] = None,
) -> None:
    """Write a run's page again, export it, or compare runs.

    Your corrections are applied, and no model is called.
    """
    from butfor.cli import causes
    from butfor.cli.tables import show_conclusions
    from butfor.results.incidents import exports
    from butfor.results.outputs import Outputs
    from butfor.run.files import write_privately
    from butfor.run.folder import RunFolder
    from butfor_shared.errors import BadInput

    with ExitStack() as stack:
        folders = [stack.enter_context(RunFolder.open(run)) for run in runs]
        if (why or ticket) and not (len(folders) == 1 and folders[0].has_documents):
            raise BadInput("--why and --ticket need one run folder, of identify")
        outputs = Outputs(folders, with_text=not no_text)
        if ticket:
            [review] = outputs.reviews.values()
            say(exports.ticket(review, ticket))
            return
        page, card = _places(runs, out, no_text=no_text)
        files: dict[Path, Iterable[str]] = {page: outputs.html()}
        if outputs.are_audits:
            files[card] = [outputs.report.card()]
        if mermaid:
            files[mermaid] = [outputs.mermaid()]
        if csv:
            files |= {csv / name: [text] for name, text in outputs.tables()}
        _spare_run_folders(files)
        for file, lines in files.items():
            write_privately(file, lines)
        for folder in folders:
            folder.exports.add(files)
            if csv:
                folder.exports.delete_tables(csv, but=files)
        if len(folders) == 1 and not no_text:
            outputs.write_review()
        if why:
            causes.show_why(outputs.result(), why)
    for review in outputs.reviews.values():
        causes.show_problems(review)
    if len(outputs.reviews) > 1:
        causes.show_changes(outputs.reviews)
    show_conclusions(outputs.report.metrics, outputs.report.differences)
    say(f"Wrote {', '.join(str(path) for path in (page, mermaid, csv) if path)}")


def _spare_run_folders(files: Iterable[Path]) -> None:
    """Of a run folder's files, these can't be written again from the others."""
    from butfor.run.folder import CORRECTIONS, STORE
    from butfor.run.manifest import SETTINGS
    from butfor_shared.errors import BadInput

    irreplaceable = {STORE, f"{STORE}-wal", f"{STORE}-shm", SETTINGS, CORRECTIONS}
    for file in files:
        if file.name.lower() in irreplaceable and (file.parent / STORE).exists():
            raise BadInput(f"{file} is part of a run, and would be lost; name another file")


def _places(runs: list[Path], out: Path | None, *, no_text: bool) -> tuple[Path, Path]:
    """Where the page goes, and an audit's card."""
    if len(runs) > 1:
        page = out or Path("comparison.html")
        return page, page.with_name(f"{page.stem}.card.md")
    ending = "-no-text" if no_text else ""
    return out or runs[0] / f"report{ending}.html", runs[0] / f"card{ending}.md"


def remove(
    run: Annotated[Path, typer.Argument(help="A run folder of identify.")],
    ids: Annotated[list[str], typer.Argument(help="The reports' ids, as its page shows them.")],
) -> None:
    """Erase reports from a run folder.

    Their prompts, replies and results go too.
    """
    from butfor import api
    from butfor.cli.progress import notices

    with notices():
        result = api.remove(run, ids)
    say(f"Erased {len(set(ids))}; {len(result.parts)} remain in {run}")
