"""The first screen: each judge's assessment and each change, and the tables behind them."""

from typing import NamedTuple

from butfor.results.formatting import (
    CHECKER_NOTE,
    GLOSSARY,
    MISSING,
    describe,
    describe_change,
    describe_limits,
    interval,
    number,
)
from butfor.results.report.parts import Cell, Section, Table, key_of
from butfor.results.report.samples import MOST_LISTED, Differences
from butfor_services.metrics.assessing.statements import NAMES, place_of
from butfor_services.metrics.figures import ALL, Change, Figure, Metrics, Shift
from butfor_shared.messages.audits import Assessment, Check

TONES = {"pass": "good", "helped": "good", "fail": "bad", "harmed": "bad", "did nothing": "plain"}
FOR_RUNS = {"helped": "better", "harmed": "worse", "mixed": "changed", "did nothing": "no change"}
BETTER = {True: "better", False: "worse", None: ""}
MOST_CHANGED_SHOWN = 40
METHOD = (
    "The conclusions' intervals are widened so that the chance of any false claim of a fault or a "
    "change here is at most 5%, however the unreadable answers are read."
)


class Line(NamedTuple):
    text: str
    examples: str = ""


class Conclusion(NamedTuple):
    word: str
    tone: str
    subject: str
    lines: list[Line]


def conclusions(metrics: Metrics) -> list[Conclusion]:
    """What changed between runs comes first, and what the remedies did last."""
    return [
        *(_of_change(change) for change in metrics.changes if change.kind == "run"),
        *map(_of_assessment, metrics.assessments),
        *(_of_change(change) for change in metrics.changes if change.kind == "remedy"),
    ]


def small_print(metrics: Metrics) -> list[str]:
    figures = {check.figure for each in metrics.assessments for check in each.checks}
    if not figures:
        return []
    limits = f"The limits, which --allow sets: {describe_limits(metrics.limits, figures)}."
    notes = {"cbi": GLOSSARY, "faulty": CHECKER_NOTE}
    return [limits, *(note for figure, note in notes.items() if figure in figures), METHOD]


def cases_key(assessment: Assessment, cases: tuple[str, ...]) -> str:
    return key_of(assessment.judge, cases)


def change_key(change: Change, case: str = "") -> str:
    return key_of(change.first, change.second, case)


def _of_assessment(assessment: Assessment) -> Conclusion:
    lines = [
        Line(reason, cases_key(assessment, cases))
        for reason, cases in zip(assessment.reasons, assessment.examples, strict=True)
    ]
    tone = TONES.get(assessment.result, "doubt")
    return Conclusion(assessment.result, tone, describe(assessment.judge), lines)


def _of_change(change: Change) -> Conclusion:
    word = FOR_RUNS.get(change.effect, change.effect) if change.kind == "run" else change.effect
    *others, last = change.statements
    lines = [*map(Line, others), Line(last, change_key(change))]
    return Conclusion(word, TONES.get(change.effect, "doubt"), describe_change(change), lines)


def changed_items_section(metrics: Metrics, differences: Differences) -> Section:
    changed = [_changed_items(c, differences) for c in metrics.changes if c.kind == "run"]
    return Section("Items that changed", [table for table in changed if table.rows])


def checks_section(metrics: Metrics) -> Section:
    tables = [_checks(metrics), _shifts(metrics)]
    return Section("Behind the conclusions", [table for table in tables if table.rows])


def _checks(metrics: Metrics) -> Table:
    header = ["Judge", "Figure", "Suites", "Subset", "Items", "Value", "Limit", "Result"]
    table = Table("Checks", METHOD, header, has_two_names=True, folded=True)
    for assessment in metrics.assessments:
        for check in assessment.checks:
            value = _bounded(check.value, check, signed=check.figure == "cbi")
            table.rows.append(
                [
                    Cell(describe(assessment.judge)),
                    *_place(check),
                    Cell(f"{check.items:,}", check.items),
                    value._replace(examples=cases_key(assessment, check.examples)),
                    Cell(f"{check.limit:g}", check.limit),
                    Cell(check.result, tone=check.direction or ""),
                ]
            )
    return table


def _shifts(metrics: Metrics) -> Table:
    header = ["Judges", "Figure", "Suites", "Subset", "Before", "After", "Change", "Beyond noise"]
    table = Table("Changes", METHOD, header, has_two_names=True, folded=True)
    for change in metrics.changes:
        for shift in change.shifts:
            ends = (shift.before, shift.after)
            size = None if ends[0] is None or ends[1] is None else ends[1] - ends[0]
            verdict = ["yes" if shift.beyond_noise else "no", BETTER[shift.better]]
            table.rows.append(
                [
                    Cell(describe_change(change)),
                    *_place(shift),
                    *(Cell(number(end, signed=shift.figure == "cbi"), end) for end in ends),
                    _bounded(size, shift, signed=True),
                    Cell(", ".join(filter(None, verdict))),
                ]
            )
    return table


def _place(claim: Check | Shift) -> list[Cell]:
    name = NAMES[claim.figure] + place_of(claim.suites, claim.subset)
    return [Cell(name), Cell(", ".join(claim.suites)), Cell(claim.subset or ALL)]


def _bounded(value: float | None, claim: Check | Shift, *, signed: bool) -> Cell:
    if value is None:
        return Cell(MISSING)
    figure = Figure(value=value, low=claim.low, high=claim.high)
    return Cell(number(figure, signed=signed), figure, interval(figure, signed=signed))


def _changed_items(change: Change, differences: Differences) -> Table:
    items = differences.listed(change.first, change.second)
    rows = [
        [
            Cell(item.title, examples=change_key(change, item.case)),
            Cell(item.task),
            *(Cell(item.outcomes[judge]) for judge in (change.first, change.second)),
            Cell(item.case),
        ]
        for item in items
    ]
    note = f"Only the first {MOST_LISTED:,} are listed." if len(items) == MOST_LISTED else ""
    header = ["Item", "Suite", "Before", "After", "Case"]
    title = f"Items that changed: {describe_change(change)}"
    return Table(title, note, header, rows, most_shown=MOST_CHANGED_SHOWN)
