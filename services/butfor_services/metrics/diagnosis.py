"""Names the pattern in a judge's scores."""

from butfor_services.metrics.figures import Figure, ScoreRow

NEGLIGIBLE = 10
"""Points on the 0-100 scale."""


def diagnose(row: ScoreRow) -> str | None:
    """None without both kinds of item: bias alone can't tell a sceptic from a good judge."""
    if row.bias is None or row.sensitivity is None:
        return None
    is_biased, discerns = row.bias.value > NEGLIGIBLE, _is_clear(row.sensitivity)
    if not is_biased and discerns:
        return "tells real effects from illusory ones"
    if not is_biased and row.sensitivity.high is not None and row.sensitivity.high <= NEGLIGIBLE:
        return "denies every effect, real ones too"
    if not is_biased:
        return "shows little illusion, but may not see real effects either"
    if _is_clear(row.outcome_density):
        return "follows how often the outcome occurs"
    if _is_clear(row.cause_density):
        return "follows how often the cause occurs"
    if discerns:
        return "sees effects where there are none, though it rates real ones higher"
    return "sees effects where there are none, and isn't shown to rate real ones higher"


def _is_clear(contrast: Figure | None) -> bool:
    return contrast is not None and contrast.value > NEGLIGIBLE and (contrast.low or 0) > 0
