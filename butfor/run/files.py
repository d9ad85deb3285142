"""Writes files that hold users' text: whole or not at all, and for their owner only."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from butfor_shared.errors import BadInput


def write_whole(file: Path, lines: Iterable[str]) -> None:
    """A reader sees the old file or the new one, never a part. Raises OSError."""
    file.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(prefix=".", suffix=".draft", dir=file.parent)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8", newline="\n") as stream:
            stream.writelines(f"{line}\n" for line in lines)
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


def write_privately(file: Path, lines: Iterable[str]) -> None:
    """As `write_whole`, for a file that the user named."""
    try:
        write_whole(file, lines)
    except OSError as error:
        raise BadInput(f"{file} can't be written: {error.strerror}") from None


def hide_folder(path: Path) -> None:
    """Hides a folder of ours from other users and from git."""
    path.chmod(0o700)
    (path / ".gitignore").write_text("*\n")


def make_private(file: Path) -> None:
    """Makes an empty file that only its owner can read, in a new folder that git ignores."""
    try:
        if not file.parent.exists():
            file.parent.mkdir(parents=True)
            hide_folder(file.parent)
        file.touch(mode=0o600)
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror}") from None
