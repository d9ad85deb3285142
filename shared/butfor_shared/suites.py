"""What several services must know about the public suites."""

import re

STRUCTURE = ("text-length", "event-count", "event-distance")
"""Each subset of these is half causal."""
TOPICS = {1, 3, 4, 5, 7, 8, 12, 13, 14, 16, 18, 19, 20, 22, 23, 24, 30, 32, 33, 35, 37, 41}


def eventstoryline_topic(document: str, group: str | None) -> str | None:
    """The corpus's documents are known by their ids, also when a suite has been written out."""
    found = re.search(r"(?:^|/)(\d+)_\d+ecbplus$", document)
    return found[1] if found and found[1] == group and int(found[1]) in TOPICS else None
