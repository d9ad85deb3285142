"""Which shipped head may score which EventStoryLine topic."""

DIRECT = "direct"
"""The head for users' own text."""
DEVELOPMENT = "development"

# Each of the corpus's heads, and the topics that it was not fitted on.
HELD_OUT: dict[str, tuple[str, ...]] = {
    DEVELOPMENT: ("37", "41"),
    "fold-1": ("1", "3", "4", "5"),
    "fold-2": ("7", "8", "12", "13"),
    "fold-3": ("14", "16", "18", "19"),
    "fold-4": ("20", "22", "23", "24"),
    "fold-5": ("30", "32", "33", "35"),
}
HEAD_WITHOUT = {topic: head for head, topics in HELD_OUT.items() for topic in topics}
