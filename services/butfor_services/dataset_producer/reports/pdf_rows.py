"""Printed lines -> paragraphs and the cells of rows, told from their places."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from butfor_services.dataset_producer.reports.lines import BULLET, NUMBER_OR_DASH
from butfor_services.dataset_producer.reports.pdf_lines import Printed

Cell = list[Printed]
Row = list[Cell]
"""A paragraph is a row of one cell."""

NEARBY_LINES = 15
TALLEST_CELL_LINES = 12

_UNFINISHED = re.compile(r"(?:,| (?:the|an?|of|to|and|or|in|on|by|for|with|from|that))$")
_ENTRY = re.compile(rf"{BULLET.pattern}|{NUMBER_OR_DASH.pattern}|\[?\d+:\d\d:\d\d")


def to_rows(pages: list[list[Printed]]) -> Iterator[Row]:
    lines = [line for page in pages for line in page]
    opens_page = [not place for page in pages for place in range(len(page))]
    wraps = [(a, b) for a, b in pairwise(lines) if b.text[:1].islower() and a.y - b.y > a.size / 2]
    leading = median([(a.y - b.y) / a.size for a, b in wraps] or [1.3])
    row: Row = []
    for place, line in enumerate(lines):
        nearby = lines[max(0, place - NEARBY_LINES) : place + NEARBY_LINES]
        if row and not opens_page[place] and _is_beside(row, line):
            row.append([line])
        elif (cell := _cell_above(row, line)) and _runs_on(cell[-1], line, leading, nearby):
            cell.append(line)
        else:
            yield from [row] if row else []
            row = [[line]]
    yield from [row] if row else []


def _is_beside(row: Row, line: Printed) -> bool:
    """A tall cell may start above a short one. A page's second column starts far above."""
    top, bottom = max(cell[0].y for cell in row), min(cell[-1].y for cell in row)
    reach = TALLEST_CELL_LINES * line.size
    is_level = bottom - 0.7 * line.size < line.y < min(top + reach / 2, bottom + 1.5 * reach)
    return is_level and line.left >= max(one.right for one in row[-1]) - 1


def _cell_above(row: Row, line: Printed) -> Cell | None:
    """The cell that the line may continue. Under a row's first cell, the next row starts."""
    for before, cell in reversed(list(pairwise(row))):
        if line.left > max(one.right for one in before):
            return cell
    is_rest_of_sentence = len(row) > 1 and line.text[:1].islower() and line.right > row[1][0].left
    return row[-1] if len(row) == 1 or is_rest_of_sentence else None


def _runs_on(line: Printed, after: Printed, leading: float, nearby: list[Printed]) -> bool:
    if abs(line.size - after.size) > 0.5 or _ENTRY.match(after.text):
        return False
    is_lower = after.text[:1].islower()
    if line.is_bold != after.is_bold and not is_lower:
        return False
    is_full = _is_full(line, after, nearby)
    if after.y > line.y:  # A new page or column.
        return is_lower or (is_full and line.text[-1:].isalpha())
    if _beside(after, nearby) and line.right > min(one.left for one in _beside(after, nearby)):
        return False  # A table starts under a paragraph.
    is_next = (line.y - after.y) / line.size < 1.12 * leading and after.left < line.right
    return is_next and (is_lower or is_full or bool(_UNFINISHED.search(line.text)))


def _is_full(line: Printed, after: Printed, nearby: list[Printed]) -> bool:
    """Whether the next word would not have fitted on it."""
    column = [one.right for one in nearby if abs(one.left - line.left) <= 4 * line.size]
    margin = min([max(column, default=line.right), *(one.left for one in _beside(line, nearby))])
    word = after.text.partition(" ")[0]
    return line.right + (len(word) + 2) * 0.6 * after.size > margin


def _beside(line: Printed, nearby: list[Printed]) -> list[Printed]:
    return [one for one in nearby if one.left > line.right and abs(one.y - line.y) < line.size]
