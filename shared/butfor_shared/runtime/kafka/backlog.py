"""A partition's records that have been fetched, and not yet started."""

from collections import OrderedDict, deque
from typing import Any

TURN = 32
"""Records started in a row: enough to keep a passage in a model's cache."""
MOST_KEYS, MOST_BYTES = 8, 16 * 2**20


class Backlog:
    """By key, each key gets a turn, so a small document needn't wait for all of a large one."""

    def __init__(self, *, by_key: bool) -> None:
        self._by_key = by_key
        self._lines: OrderedDict[bytes | None, deque[Any]] = OrderedDict()
        self._bytes = self._started = 0

    def __bool__(self) -> bool:
        return bool(self._lines)

    @property
    def is_full(self) -> bool:
        """By key it reads on past a long line, to find the keys behind it."""
        if self._by_key:
            return len(self._lines) >= MOST_KEYS or self._bytes >= MOST_BYTES
        return bool(self._lines)

    @property
    def first(self) -> Any:
        return next(iter(self._lines.values()))[0]

    def append(self, record: Any) -> None:
        key = record.key if self._by_key else None
        if key not in self._lines:
            self._lines[key] = deque()
        self._lines[key].append(record)
        self._bytes += len(record.value or b"")

    def drop_first(self) -> bool:
        """Whether that ends a turn."""
        key, line = next(iter(self._lines.items()))
        self._bytes -= len(line.popleft().value or b"")
        self._started += 1
        if not line:
            del self._lines[key]
        elif self._started >= TURN:
            self._lines.move_to_end(key)
        else:
            return False
        self._started = 0
        return True
