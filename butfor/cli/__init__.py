"""The command line. Commands import what they need when they run, so that --help is instant."""

import gc
import logging
import os
import sys

BAD_INPUT = 2


def main() -> None:
    # Libraries' warnings would otherwise be printed over our own account of what went wrong.
    logging.getLogger().addHandler(logging.NullHandler())
    # Imports and sweeps make many objects and few cycles.
    gc.set_threshold(200_000, 10, 10)
    # Looking for pydantic's plugins is slow, and one of them could record users' text.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    from butfor.cli.app import app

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
