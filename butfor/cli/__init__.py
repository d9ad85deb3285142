"""The command line. Commands import what they need when they run, so that --help is quick."""

import gc
import logging
import os
import sqlite3
import sys

from butfor.cli.terminal import complain

GATE_TRIPPED, BAD_INPUT, INCOMPLETE = 1, 2, 3


def main() -> None:
    # The models fill the cores with windows of text, and NumPy's threads would spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from butfor.cli.app import app
    from butfor_shared.errors import BadInput, Stopped

    # Libraries' warnings would otherwise be printed over our own account of what went wrong.
    logging.getLogger().addHandler(logging.NullHandler())
    # An installed plugin of pydantic's could record users' text.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # A sweep makes many objects and few cycles, and collecting often takes a third of its CPU.
    gc.set_threshold(200_000, 10, 10)
    try:
        app(prog_name="butfor")
    except BadInput as error:
        for line in str(error).splitlines():
            complain(f"error: {line}")
        sys.exit(BAD_INPUT)
    except (Stopped, OSError, sqlite3.Error) as error:
        complain(f"Stopped: {error}. Once that is put right, the same command resumes.")
        sys.exit(INCOMPLETE)
