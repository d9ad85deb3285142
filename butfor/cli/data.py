"""butfor data."""

from pathlib import Path
from typing import Annotated

import typer

from butfor.cli.options import Config, Data, Limit, Seed

app = typer.Typer(help="Download the public corpora, or write a suite out.", no_args_is_help=True)


@app.command()
def fetch(data: Data = None, config: Config = None) -> None:
    """Download the public corpora from GitHub, and check their digests."""
    from butfor.cli.terminal import say
    from butfor_services.dataset_producer import corpora
    from butfor_shared.settings import load_settings

    settings = load_settings(config, data=data)
    for name in corpora.CORPORA:
        say(f"{name}: {corpora.fetch(name, settings)}")


@app.command()
def build(
    suite: str,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The JSON Lines file to write.")],
    seed: Seed = None,
    limit: Limit = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Write a suite as JSON Lines. A suite of event pairs is valid input for identify."""
    from butfor.cli.terminal import say
    from butfor_services.dataset_producer.suites import as_lines
    from butfor_shared.errors import BadInput
    from butfor_shared.settings import load_settings

    lines = as_lines(suite, load_settings(config, seed=seed, limit=limit, data=data))
    try:
        out.write_text("".join(lines), encoding="utf-8", newline="\n")
    except OSError as error:
        raise BadInput(f"--out {out}: {error.strerror}") from None
    say(f"Wrote {len(lines)} lines to {out}")
