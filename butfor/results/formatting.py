"""How judges and figures are written, in the terminal and in the report."""

from collections.abc import Collection

from butfor_services.metrics.figures import Change, Figure, Row
from butfor_shared.messages.audits import JudgeId, Limits
from butfor_shared.messages.summaries import CHECKER_ERROR

MISSING = "–"
GLOSSARY = (
    "OA is overall accuracy: the mean of the accuracies on causal pairs and on the others. CBI is "
    "the causal bias index: the first less the second, so + invents causes and − misses them."
)
CHECKER_NOTE = (
    f"The checker itself flags {CHECKER_ERROR.false_alarms:.0f}% of supported claims, and passes "
    f"{CHECKER_ERROR.misses:.0f}% of faulty ones."
)
SUMMARY_FIGURES = {
    "Faulty, %": "faulty",
    "Unsupported, %": "unsupported",
    "Overstated, %": "overstated",
    "Reversed, %": "reversed",
    "Root cause kept, %": "kept",
}


def describe(judge: JudgeId) -> str:
    models = " + ".join(judge.models)
    variant = "" if judge.variant == "default" else f" [{judge.variant}]"
    return f"{judge.method}{variant}" + (f", {models}" if models else "")


def number(figure: Figure | float | None, *, signed: bool = False) -> str:
    value = figure.value if isinstance(figure, Figure) else figure
    return MISSING if value is None else f"{value:{'+' if signed else ''}z.1f}"


def interval(figure: Figure | None, *, signed: bool = False) -> str:
    if figure is None or figure.low is None:
        return ""
    return f"{number(figure.low, signed=signed)} to {number(figure.high, signed=signed)}"


def describe_change(change: Change) -> str:
    first, second = describe(change.first), describe(change.second)
    return f"From {first} to {second}" if change.kind == "run" else f"{second} against {first}"


def describe_limits(limits: Limits, figures: Collection[str]) -> str:
    """Those of the limits that apply to these figures."""
    words = {
        "answered": f"an answer rate of {limits.answered:g}% or more",
        "oa": f"OA of {limits.oa:g} or more",
        "cbi": f"CBI within ±{limits.cbi:g} (each subset shown within ±{limits.subset_cbi:g})",
        "sensitivity": f"sensitivity of {limits.sensitivity:g} or more",
        "bias": f"a mean score of {limits.bias:g} or less where there is no effect",
        "causal": f"at most {limits.causal:g}% of causal claims",
        "kept": f"{limits.kept:g}% or more of root causes kept",
        "faulty": f"a faulty claim in at most {limits.faulty:g}% of summaries",
    }
    return "; ".join(text for figure, text in words.items() if figure in figures)


def gaps(row: Row) -> str:
    """The shares of a row's verdicts that are not plainly decided. Any under 1% shows as 1%."""
    shares = {"undecided": row.undecided, "failed": row.failed, "narrowed": row.narrowed}
    return ", ".join(f"{max(share, 1):.0f}% {name}" for name, share in shares.items() if share)


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    return f"${cost:,.2f}" if cost >= 1 or cost == 0 else f"${max(cost, 0.0001):.4f}"
