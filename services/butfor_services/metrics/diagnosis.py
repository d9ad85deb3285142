"""Names the pattern in a judge's scores."""

from butfor_services.metrics.figures import Figure, ScoreRow

NEGLIGIBLE = 10
"""Points on the 0-100 scale."""
MOST_UNDECIDED = 10
"""Percent. With more, the scores that could be read may not be like the rest."""


def diagnose(row: ScoreRow) -> str | None:
    """None unless the intervals show one. Bias alone can't tell a sceptic from a good judge."""
    if row.sensitivity is None or row.undecided > MOST_UNDECIDED:
        return None
    if _is_negligible(row.bias) and _is_large(row.sensitivity):
        return "tells real effects from illusory ones"
    if _is_negligible(row.bias) and _is_negligible(row.sensitivity):
        return "denies every effect, real ones too"
    if not _is_large(row.bias):
        return None
    if _is_large(row.outcome_density):
        return "follows how often the outcome occurs"
    if _is_large(row.cause_density):
        return "follows how often the cause occurs"
    if _is_large(row.sensitivity):
        return "sees effects where there are none, though it rates real ones higher"
    return "sees effects where there are none, and isn't shown to rate real ones higher"


def _is_large(figure: Figure | None) -> bool:
    return figure is not None and figure.low is not None and figure.low > NEGLIGIBLE


def _is_negligible(figure: Figure | None) -> bool:
    return figure is not None and figure.high is not None and figure.high <= NEGLIGIBLE
