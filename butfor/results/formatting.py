"""How judges and figures are written, in the terminal and in the report."""

from butfor_services.metrics.figures import Figure, PairRow, Row, Who

MISSING = "–"


def describe(who: Who) -> str:
    models = " + ".join(who.models)
    variant = "" if who.variant == "default" else f" [{who.variant}]"
    return f"{who.method}{variant}" + (f", {models}" if models else "")


def number(figure: Figure | float | None, *, signed: bool = False) -> str:
    value = figure.value if isinstance(figure, Figure) else figure
    return MISSING if value is None else f"{value:{'+' if signed else ''}z.1f}"


def interval(figure: Figure | None, *, signed: bool = False) -> str:
    if figure is None or figure.low is None:
        return ""
    return f"{number(figure.low, signed=signed)} to {number(figure.high, signed=signed)}"


def cbi(row: PairRow) -> str:
    """A mean over subsets is a size, and has no sign."""
    return number(row.cbi, signed=not row.is_mean)


def gaps(row: Row) -> str:
    shares = {"undecided": row.undecided, "failed": row.failed, "narrowed": row.narrowed}
    return ", ".join(f"{max(share, 1):.0f}% {name}" for name, share in shares.items() if share)


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    return f"${cost:,.2f}" if cost >= 1 or cost == 0 else f"${max(cost, 0.0001):.4f}"
