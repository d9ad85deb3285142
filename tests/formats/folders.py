"""Unpacks the run folders that releases wrote. Those with no release in their name are 0.2.0's."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

STORED = Path(__file__).parent / "1"


def restore(name, to="run"):
    shutil.copytree(STORED / "reports", "reports")
    shutil.copytree(STORED / "folders" / name, to, ignore=shutil.ignore_patterns("*.sql"))
    with closing(sqlite3.connect(f"{to}/store.sqlite")) as store:
        store.executescript((STORED / "folders" / name / "store.sql").read_text())


def causes(graphs):
    return [(graph["id"], graph["root_causes"], len(graph["links"])) for graph in graphs]
