"""Finds the files that a path stands for, and names them."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from butfor_services.dataset_producer.files import STDIN
from butfor_shared.errors import BadInput

RUN_FILES = {"store.sqlite", "settings.json"}
FEWEST_WORDS = 5
_LIKE_A_PATH = re.compile(r"^(?:~|\.{1,2}|[A-Za-z]:)?[/\\]|\.[A-Za-z]\w{1,7}$|[/\\]$")
_LIKE_PROSE = re.compile(r"\s.*[.!?][\"'”’)]?$|[.!?] .* .* .* |<.+>")


class Missing(BadInput):
    """A path that is probably mistyped, so must not be skipped."""


def is_path(given: str) -> bool:
    """In doubt it is, since a mistyped path would otherwise be judged as a report."""
    line = given.strip()
    if "\n" in line or "\0" in line or len(line) > 1000 or not line:
        return False
    if os.path.lexists(line) or _LIKE_A_PATH.match(line):
        return True
    if _LIKE_PROSE.search(line):
        return False
    return bool(_LIKE_A_PATH.search(line)) or len(line.split()) < FEWEST_WORDS


class Finder:
    """Gives each file once, under a name of its own."""

    def __init__(self, suffixes: Collection[str]) -> None:
        self._suffixes = suffixes
        self._names: set[str] = set()
        self._files: set[str] = set()
        self._unknown: list[Path] = []

    @property
    def passed_over(self) -> list[str]:
        """What the folders held that wasn't read."""
        return [str(path) for path in self._unknown if os.path.realpath(path) not in self._files]

    def find(self, given: Path) -> Iterator[tuple[Path, str]]:
        for path, name in self._list(Path(os.path.expanduser(given))):  # noqa: PTH111
            if (file := os.path.realpath(path)) not in self._files:
                name = path.as_posix() if name in self._names else name
                self._files.add(file)
                self._names.add(name)
                yield path, name

    def _list(self, given: Path) -> list[tuple[Path, str]]:
        if given == STDIN:
            return [(given, "stdin")]
        if not os.path.lexists(given):
            remedy = "download it first" if given.parts[0].endswith(":") else "check the path"
            raise Missing(f"can't be read: there is no such file or folder; {remedy}")
        if not given.is_dir():
            relative = Path(os.path.relpath(given))
            return [(given, given.name if ".." in relative.parts else relative.as_posix())]
        if found := [(path, path.relative_to(given).as_posix()) for path in self._walk(given)]:
            return found
        raise BadInput(
            "the folder holds no text, Markdown, HTML, Word, PDF, JSON or table files; "
            "a file with another suffix, or none, is read only if you name it"
        )

    def _walk(self, folder: Path) -> Iterator[Path]:
        try:
            entries = sorted(folder.iterdir())
        except OSError:
            yield folder  # Reading it gives the reason, and the other files are still read.
            return
        if {entry.name for entry in entries} >= RUN_FILES:
            return
        for entry in entries:
            if entry.name.startswith((".", "~$")) or entry.name == "__MACOSX":
                continue
            if entry.is_dir() and not entry.is_symlink():
                yield from self._walk(entry)
            elif not entry.is_dir() and entry.suffix.lower() in self._suffixes:
                yield entry
            else:
                self._unknown.append(entry)
