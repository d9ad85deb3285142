"""butfor claims."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def claims(
    file: Annotated[
        Path,
        typer.Argument(
            help="One headline a line, or a table with a headline, sentence or text column."
        ),
    ],
) -> None:
    """Class headlines or sentences by how strong a cause they claim.

    Writes CSV. If the table has a `label` column, agreement with it goes to standard error.
    """
    from butfor.claims import agreement, classify_file
    from butfor.cli.terminal import complain
    from butfor.results.spreadsheet import to_csv

    rows, labelled = classify_file(file)
    sys.stdout.buffer.write(to_csv(rows).encode())
    if labelled:
        complain(agreement(labelled))
