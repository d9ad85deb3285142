"""Which shipped weights may score which EventStoryLine topic."""

DEVELOPMENT = "development"
"""Also the weights for users' own text."""

# Each set of weights, and the topics that it was not fitted on.
HELD_OUT: dict[str, tuple[str, ...]] = {
    DEVELOPMENT: ("37", "41"),
    "fold-1": ("1", "3", "4", "5"),
    "fold-2": ("7", "8", "12", "13"),
    "fold-3": ("14", "16", "18", "19"),
    "fold-4": ("20", "22", "23", "24"),
    "fold-5": ("30", "32", "33", "35"),
}


def weights_for(held_out: str | None) -> str:
    if held_out is None:
        return DEVELOPMENT
    for name, topics in HELD_OUT.items():
        if held_out in topics:
            return name
    raise ValueError(f"{held_out!r} is not an EventStoryLine topic")
