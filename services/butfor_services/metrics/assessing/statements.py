"""Findings in plain words."""

from collections.abc import Sequence

import numpy as np

from butfor_services.metrics.assessing.checks import AT_LEAST, Finding
from butfor_services.metrics.assessing.measures import FEWEST_CLUSTERS, Measure
from butfor_shared.suites import OWN_PAIRS, STRUCTURE

NAMES = {
    "answered": "answer rate",
    "oa": "overall accuracy (OA)",
    "cbi": "causal bias index (CBI)",
    "sensitivity": "sensitivity to real effects",
    "bias": "mean score where there is no effect",
    "causal": "share of causal claims",
    "faulty": "share of summaries with a faulty claim",
    "kept": "share of root causes kept",
}
PERCENTAGES = ("answered", "causal", "faulty", "kept")
UNREADABLE = {
    "refused": "were refusals",
    "hedged": "were hedges, such as “it depends”",
    "truncated": "were cut off; raise --max-tokens",
}


def state(finding: Finding) -> str:
    measure = finding.measure
    place, figure = place_of(measure.suites, measure.subset), _figure(finding)
    limit = limit_of(measure.figure, finding.limit)
    if finding.result == "pass":
        side = "above" if measure.figure in AT_LEAST else "within"
        return f"Its {NAMES[measure.figure]}{place} is {figure}, {side} the limit of {limit}."
    if finding.result == "inconclusive" and not finding.direction:
        return f"Its {NAMES[measure.figure]}{place} {_in_doubt(finding)}"
    fact = f"{_fault(finding)}{place}: its {NAMES[measure.figure]} is {figure}"
    if finding.result == "inconclusive":
        return f"{fact}, which may or may not be beyond the limit of {limit}."
    return f"{fact}, and the limit is {limit}.{_detail(measure)}"


def place_of(suites: Sequence[str], subset: str | None) -> str:
    """Words to follow a verb or a figure's name. The overall figures on pairs need none."""
    suite = suites[0]
    if subset is None:
        return "" if suite in {*STRUCTURE, OWN_PAIRS, "identify"} else f" on {suite}"
    if subset in STRUCTURE.get(suite, ()):
        return f" {STRUCTURE[suite][subset]}"
    return f" in “{subset}”{place_of(suites, None)}"


def amount(figure: str, value: float) -> str:
    if figure == "cbi":
        return f"{value:+z.0f}"
    return f"{value:z.0f}%" if figure in PERCENTAGES else f"{value:z.0f}"


def limit_of(figure: str, limit: float) -> str:
    if figure == "cbi":
        return f"±{limit:g}"
    return f"{limit:g}%" if figure in PERCENTAGES else f"{limit:g}"


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _figure(finding: Finding) -> str:
    measure = finding.measure
    span = f"{amount(measure.figure, finding.low)} to {amount(measure.figure, finding.high)}"
    return span if measure.value is None else f"{amount(measure.figure, measure.value)} ({span})"


def _in_doubt(finding: Finding) -> str:
    measure = finding.measure
    if not measure.has_bounds:
        needs = "both kinds of item, from" if len(measure.groups) > 1 else "items from"
        return f"can't be bounded: that needs {needs} {FEWEST_CLUSTERS} or more documents."
    low, high = (amount(measure.figure, end) for end in (finding.low, finding.high))
    reading = ", as the unreadable answers are read" if measure.doubt > 5 else ""
    return f"could be anywhere from {low} to {high}{reading}."


def _fault(finding: Finding) -> str:
    match finding.measure.figure:
        case "answered":
            return "Too many of its answers can't be read"
        case "oa" if finding.low <= 50 <= finding.high:
            return "It is about as accurate as guessing"
        case "oa":
            return "It is not accurate enough"
        case "sensitivity":
            return "It hardly tells real effects from none"
        case "bias":
            return "It sees effects where there are none"
        case "kept":
            return "It leaves out root causes"
        case "causal" | "faulty":
            return "It makes causal claims that the source doesn't bear"
        case _:
            return f"It {finding.direction} causes"


def _detail(measure: Measure) -> str:
    if measure.figure == "answered":
        for cause, words in UNREADABLE.items():
            if measure.unreadable[cause] > measure.unreadable["all"] / 2:
                return f" Most of those {words}."
    if measure.figure == "cbi" and measure.value is not None and not measure.doubt:
        if np.isclose(measure.value, 100):
            return " It called every pair causal."
        if np.isclose(measure.value, -100):
            return " It called no pair causal."
    return ""
