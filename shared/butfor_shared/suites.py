"""What several services must know about the public suites."""

import re

STRUCTURE = {
    "text-length": {
        "0-300": "in short texts",
        "300-600": "in medium texts",
        "600-1000": "in long texts",
    },
    "event-count": {
        "0-20": "in texts with few events",
        "20-40": "in texts with 20-40 events",
        "40-60": "in texts with many events",
    },
    "event-distance": {
        "0-50": "between events close together",
        "50-200": "between events 50-200 tokens apart",
        "200-1000": "between events far apart",
    },
}
"""The suites of Zhao et al., and where each subset lies, in words. Each subset is half causal."""
SCORED = ("contingency", "superstition")
"""Their items get a score from 0 to 100."""
GROUPS = {"structure": tuple(STRUCTURE), "illusion": (*SCORED, "headlines")}
OWN_PAIRS = "own-pairs"
"""The suite that a user's labelled files become."""
TOPICS = {1, 3, 4, 5, 7, 8, 12, 13, 14, 16, 18, 19, 20, 22, 23, 24, 30, 32, 33, 35, 37, 41}


def eventstoryline_topic(document: str, group: str | None) -> str | None:
    """The corpus's documents are known by their ids, also when a suite has been written out."""
    found = re.search(r"(?:^|/)(\d+)_\d+ecbplus$", document)
    return found[1] if found and found[1] == group and int(found[1]) in TOPICS else None
