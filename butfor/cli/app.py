"""The list of commands."""

from importlib import metadata
from typing import Annotated

import typer

from butfor.cli import ask, calibrate, check, claims, data, kafka, reports, sweeps

app = typer.Typer(
    help="Finds what caused what in a text, and measures the causal bias of language models.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(sweeps.identify)
app.command()(ask.ask)
app.command()(check.check)
app.command()(sweeps.audit)
app.command()(calibrate.calibrate)
app.command()(claims.claims)
app.command()(reports.report)
app.command()(reports.remove)
app.add_typer(data.app, name="data")
app.command()(kafka.serve)
app.add_typer(kafka.app, name="kafka")


@app.callback(invoke_without_command=True)
def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(metadata.version("butfor"))
