"""Which of a partition's records are finished, when they finish in any order."""

import re
from collections import deque
from collections.abc import Iterator

LONGEST_METADATA = 4000
"""Kafka's default limit is 4,096 bytes."""


class Offsets:
    """Commits the lowest unfinished offset, with the finished ranges above it as metadata.

    If they don't all fit, the lowest are kept. The join relies on that: whenever an item's
    opening is replayed, so is all of its evidence.
    """

    def __init__(self, committed: int = 0, metadata: str = "") -> None:
        self.next = committed
        self.joined = 0
        """For a join: the records before this are finished, or wait only for their key to close."""
        self._unfinished: dict[int, None] = {}
        self._inherited = deque(finished_ranges(committed, metadata))

    def begin(self, offset: int) -> bool:
        """False for a record that is finished or already begun."""
        if offset < self.next:
            return False
        self.next = offset + 1
        while self._inherited and self._inherited[0].stop <= offset:
            self._inherited.popleft()
        if self._inherited and offset in self._inherited[0]:
            return False
        self._unfinished[offset] = None
        return True

    def finish(self, offset: int) -> None:
        del self._unfinished[offset]

    def to_commit(self) -> tuple[int, str]:
        """The metadata gives each finished range as its gap from the last, then its length.

        "@9;1+2,3+1," at offset 5 says that 6, 7 and 11 are finished, and that `joined` is 9.
        """
        lowest = last_stop = next(iter(self._unfinished), self.next)
        metadata = f"@{self.joined};" if self.joined > lowest else ""
        for finished in filter(None, self._finished(lowest)):
            entry = f"{finished.start - last_stop}+{len(finished)},"
            if len(metadata) + len(entry) > LONGEST_METADATA:
                break
            metadata += entry
            last_stop = finished.stop
        return lowest, metadata

    def _finished(self, start: int) -> Iterator[range]:
        for offset in self._unfinished:
            yield range(start, offset)
            start = offset + 1
        yield range(start, self.next)
        yield from (range(max(r.start, self.next), r.stop) for r in self._inherited)


def finished_ranges(committed: int, metadata: str) -> Iterator[range]:
    for gap, length in re.findall(r"(\d+)\+(\d+),", metadata or ""):
        start = committed + int(gap)
        committed = start + int(length)
        yield range(start, committed)


def handled_up_to(committed: int, metadata: str) -> int:
    """Each record before this offset has given all the outputs that it can by itself."""
    joined = re.match(r"@(\d+);", metadata or "")
    return int(joined[1]) if joined else committed
