"""A page's letters -> its printed lines, in the order in which it draws them."""

import math
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from pdfminer.layout import LTChar

from butfor_services.dataset_producer.reports.lines import BULLET, NUMBER_OR_DASH

LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# Gaps, in units of the font's size.
WORD_GAP, CELL_GAP, TYPED_CELL_GAP = 0.15, 1.5, 2.0
MOST_SKEW_DEGREES = 15
STRUCK = "\u200b"
"""Keeps a struck-out letter's place until the line is tidied, so that it leaves no gap."""

_BOLD = re.compile(r"bold|black|heavy|demi|-medi|cmbx", re.IGNORECASE)
_FIXED_WIDTH = re.compile(r"mono(?!type)|courier|consol|menlo|cmtt", re.IGNORECASE)


class Printed(NamedTuple):
    """Letters on one baseline with no wide gap between them, or a single letter."""

    text: str
    left: float
    right: float
    y: float
    size: float
    is_bold: bool = False
    is_fixed_width: bool = False


class Rule(NamedTuple):
    """A straight stroke: where it stands, and from where to where it runs."""

    at: float
    start: float
    end: float


def by_direction(characters: Iterable[LTChar]) -> list[list[Printed]]:
    """The letters of each direction, turned upright, the commonest direction first.

    Slanted text is a watermark, and is left out.
    """
    directions: dict[int, list[Printed]] = defaultdict(list)
    for character in characters:
        a, b, *_ = character.matrix
        degrees = math.degrees(math.atan2(b, a))
        if abs(math.remainder(degrees, 90)) <= MOST_SKEW_DEGREES:
            turns = round(degrees / 90) % 4
            directions[turns].append(_upright(character, turns))
    return sorted(directions.values(), key=len, reverse=True)


def to_lines(letters: list[Printed], across: list[Rule], down: list[Rule]) -> list[Printed]:
    """Rules across may strike letters out, and rules down part cells. Both must be sorted."""
    rows = (_without_struck(row, across) for row in _rows(_drawn_once(letters)))
    return [line for row in rows for line in _with_marker_joined(list(_cells(row, down)))]


def _upright(character: LTChar, turns: int) -> Printed:
    x0, y0, x1, y1 = character.bbox
    *_, x, y = character.matrix
    left, right, baseline = [(x0, x1, y), (y0, y1, -x), (-x1, -x0, -y), (-y1, -y0, x)][turns]
    size = character.width if turns % 2 else character.height
    font = str(character.fontname)
    is_bold, is_fixed_width = bool(_BOLD.search(font)), bool(_FIXED_WIDTH.search(font))
    return Printed(character.get_text(), left, right, baseline, size or 1, is_bold, is_fixed_width)


def _drawn_once(letters: list[Printed]) -> list[Printed]:
    """Programs draw a letter again, a little to one side, to make it bold or give it a shadow."""
    kept: list[Printed] = []
    places: dict[tuple[str, int, int], list[int]] = defaultdict(list)
    for letter in letters:
        # Squares of twice the size, so that a letter's twin is in one of the nearest four.
        x, y = letter.left / (2 * letter.size), letter.y / (2 * letter.size)
        near = (
            place
            for column in (round(x) - 1, round(x))
            for row in (round(y) - 1, round(y))
            for place in places.get((letter.text, column, row), ())
        )
        twin = next((place for place in near if _coincide(kept[place], letter)), None)
        if twin is None:
            places[letter.text, math.floor(x), math.floor(y)].append(len(kept))
            kept.append(letter)
        else:
            kept[twin] = kept[twin]._replace(is_bold=True)
    return kept


def _coincide(a: Printed, b: Printed) -> bool:
    return abs(a.left - b.left) <= 0.6 * (a.right - a.left) and abs(a.y - b.y) < 0.25 * a.size


def _rows(letters: list[Printed]) -> list[list[Printed]]:
    rows: list[list[Printed]] = []
    for letter in letters:
        if rows and abs(letter.y - rows[-1][-1].y) <= 0.6 * max(letter.size, rows[-1][-1].size):
            rows[-1].append(letter)
        elif letter.text.strip():
            rows.append([letter])
    return rows


def _without_struck(row: list[Printed], across: list[Rule]) -> list[Printed]:
    """A rule that runs far past the letters belongs to a table or a chart."""
    y, size = median(one.y for one in row), median(one.size for one in row)
    left, right = min(one.left for one in row) - size, max(one.right for one in row) + size
    for rule in _between(across, y + 0.15 * size, y + 0.6 * size):
        if left <= rule.start and rule.end <= right:
            row = [
                letter._replace(text=STRUCK)
                if rule.start < (letter.left + letter.right) / 2 < rule.end
                else letter
                for letter in row
            ]
    return row


def _cells(row: list[Printed], down: list[Rule]) -> Iterator[Printed]:
    cell: list[Printed] = []
    last = None
    for letter in row:
        if letter.text.strip():
            if last and _is_border(last, letter, down, is_typed=cell[-1] is not last):
                yield _line(cell)
                cell = []
            last = letter
        if last:
            cell.append(letter)
    if cell:
        yield _line(cell)


def _is_border(before: Printed, after: Printed, down: list[Rule], is_typed: bool) -> bool:
    gap = (after.left - before.right) / max(before.size, after.size)
    if gap > (TYPED_CELL_GAP if is_typed else CELL_GAP):
        return True
    rules = _between(down, before.right, after.left) if gap > WORD_GAP else []
    return any(rule.start <= after.y and after.y + after.size / 2 <= rule.end for rule in rules)


def _between(rules: list[Rule], low: float, high: float) -> list[Rule]:
    return rules[bisect_left(rules, (low,)) : bisect_left(rules, (high,))]


def _line(letters: list[Printed]) -> Printed:
    seen = [letter for letter in letters if letter.text.strip()]
    size = median(letter.size for letter in seen)
    text = letters[0].text
    for before, letter in pairwise(letters):
        is_apart = letter.left - before.right > WORD_GAP * size or letter.right < before.left - size
        text += f" {letter.text}" if is_apart else letter.text
    words = [letter for letter in seen if letter.text.isalnum()] or seen
    return Printed(
        " ".join(text.translate(LIGATURES).split()),
        seen[0].left,
        seen[-1].right,
        median(letter.y for letter in seen),
        size,
        is_bold=all(letter.is_bold for letter in words),
        is_fixed_width=all(letter.is_fixed_width for letter in words),
    )


def _with_marker_joined(cells: list[Printed]) -> list[Printed]:
    """A bullet or a number is no cell, however far it stands from its words."""
    if len(cells) < 2:
        return cells
    first, second, *rest = cells
    if BULLET.fullmatch(first.text) or NUMBER_OR_DASH.fullmatch(f"{first.text} "):
        return [second._replace(text=f"{first.text} {second.text}", left=first.left), *rest]
    return cells
