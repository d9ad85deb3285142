"""What several services must know about the public suites."""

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
