"""The state that every joining handler keeps."""

from typing import Generic, TypeVar

Entry = TypeVar("Entry")


class OpenWork(Generic[Entry]):
    """An entry for each key that has been opened, and still waits for messages."""

    def __init__(self) -> None:
        self._open: dict[str, Entry] = {}

    def is_open(self, key: str) -> bool:
        return key in self._open

    def forget(self, key: str) -> None:
        self._open.pop(key, None)

    def __len__(self) -> int:
        return len(self._open)
