"""The command line. Commands import what they need when they run, so that --help is instant."""

import gc
import logging
import os
import sys
from typing import Annotated

import typer

from butfor.cli import calibrate, claims, data, kafka, reports, sweeps

BAD_INPUT = 2

app = typer.Typer(
    help="Finds what caused what in a text, and measures the causal bias of language models.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(sweeps.identify)
app.command()(sweeps.audit)
app.command()(calibrate.calibrate)
app.command()(claims.claims)
app.command()(reports.report)
app.add_typer(data.app, name="data")
app.command()(kafka.serve)
app.add_typer(kafka.app, name="kafka")


@app.callback(invoke_without_command=True)
def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        print(metadata.version("butfor"))


def main() -> None:
    # Libraries' warnings would otherwise be printed over our own account of what went wrong.
    logging.getLogger().addHandler(logging.NullHandler())
    # A sweep makes many short-lived objects and few cycles.
    gc.set_threshold(50_000, 20, 100)
    # Looking for pydantic's plugins is slow, and one of them could record users' text.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    try:
        app(prog_name="butfor")
    except ValueError as error:
        from butfor.cli.terminal import complain
        from butfor_shared.errors import BadInput

        if not isinstance(error, BadInput):
            raise
        for line in str(error).splitlines():
            complain(f"error: {line}")
        sys.exit(BAD_INPUT)
