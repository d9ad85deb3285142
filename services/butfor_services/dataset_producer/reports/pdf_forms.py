"""What lies on top of a PDF's page: a form's answers, typed notes and striking-out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pdfminer.layout import LTChar, LTComponent, LTCurve, LTRect
from pdfminer.pdftypes import PDFStream, resolve1
from pdfminer.psparser import PSLiteral
from pdfminer.utils import Matrix, Rect, apply_matrix_rect, decode_text

from butfor_services.dataset_producer.reports import plain
from butfor_services.dataset_producer.reports.pdf_lines import Printed, Rule
from butfor_services.dataset_producer.reports.ticks import EMPTY, TICKED

Annotation = dict[str, Any]

# Flags, from tables 165 and 226 of ISO 32000-1.
HIDDEN, NO_VIEW, PUSH_BUTTON = 1 << 1, 1 << 5, 1 << 16
DEEPEST_FIELD = 20
BOX_POINTS = range(6, 17)
MOST_BOXES = 200


def shown(annotations: object) -> list[Annotation]:
    found = [resolve1(entry) for entry in resolve1(annotations) or ()]
    return [
        entry
        for entry in found
        if isinstance(entry, dict) and not (resolve1(entry.get("F")) or 0) & (HIDDEN | NO_VIEW)
    ]


def strikes(annotations: Iterable[Annotation], to_page: Matrix) -> Iterator[Rule]:
    for annotation in annotations:
        if _words(annotation.get("Subtype")) != "StrikeOut":
            continue
        corners = _numbers(annotation.get("QuadPoints"))
        quads = [corners[start : start + 8] for start in range(0, len(corners), 8)]
        for points in quads or [_numbers(annotation["Rect"])]:
            left, bottom, right, top = _bounds(points, to_page)
            yield Rule((bottom + top) / 2, left, right)


def answers(annotations: Iterable[Annotation], to_page: Matrix, size: float) -> Iterator[Printed]:
    for annotation in annotations:
        if paragraphs := plain.unwrap(_answer(annotation)).strip():
            left, bottom, right, top = _bounds(_numbers(annotation["Rect"]), to_page)
            baseline = max(top - 1.5 * size, (bottom + top) / 2 - size / 3)
            yield Printed(paragraphs, left, right, baseline, size)


def drawn_boxes(
    shapes: Sequence[LTCurve], characters: list[LTChar]
) -> tuple[list[Printed], list[LTChar]]:
    """A printed form's small squares, and the characters that aren't ticks inside them."""
    squares = list(filter(_is_box, shapes))
    if len(squares) > MOST_BOXES:  # The points of a chart.
        return [], characters
    boxes, ticks = [], set()
    for square in squares:
        inside = {mark for mark in (*shapes, *characters) if _is_tick(mark, square)}
        ticks |= inside
        boxes.append(
            Printed(TICKED if inside else "□", square.x0, square.x1, square.y0, square.width)
        )
    return boxes, [character for character in characters if character not in ticks]


def covers(answer: Printed, box: Printed) -> bool:
    return abs(answer.left - box.left) < box.size and abs(answer.y - box.y) < box.size


def insert(lines: list[Printed], added: Iterable[Printed]) -> list[Printed]:
    """Puts each beside its label, or else after the nearest line above it."""
    lines = list(lines)
    for new in sorted(added, key=lambda line: (-line.y, line.left)):
        level = [n for n, line in enumerate(lines) if abs(line.y - new.y) < 0.7 * new.size]
        before = [n for n in level if lines[n].left < new.left]
        above = [n for n, line in enumerate(lines) if line.y > new.y]
        if before:
            place = max(before, key=lambda n: lines[n].left) + 1
        elif level:
            place = min(level, key=lambda n: lines[n].left)
        else:
            place = min(reversed(above), key=lambda n: round(lines[n].y), default=-1) + 1
        lines.insert(place, new)
    return lines


def _answer(annotation: Annotation) -> str:
    """Sticky notes, call-outs and replies are reviewers' comments, and give none."""
    kind = _words(annotation.get("Subtype"))
    if kind == "FreeText" and not {"CL", "IRT"} & annotation.keys():
        return _words(annotation.get("Contents"))
    if kind != "Widget":
        return ""
    value = _inherited(annotation, "V")
    if _words(_inherited(annotation, "FT")) == "Btn":
        if (_inherited(annotation, "Ff") or 0) & PUSH_BUTTON:
            return ""
        return EMPTY if _words(annotation.get("AS", value)) in {"", "Off"} else TICKED
    options = [resolve1(option) for option in _inherited(annotation, "Opt") or ()]
    labels = {_words(pair[0]): _words(pair[-1]) for pair in options if isinstance(pair, list)}
    chosen = map(_words, value if isinstance(value, list) else [value])
    return ", ".join(labels.get(choice, choice) for choice in chosen)


def _inherited(field: Annotation, name: str) -> Any:
    for _ in range(DEEPEST_FIELD):
        if name in field:
            return resolve1(field[name])
        field = resolve1(field.get("Parent")) or {}
    return None


def _words(given: object) -> str:
    value = resolve1(given)
    if isinstance(value, PSLiteral):
        return str(value.name)
    content = value.get_data() if isinstance(value, PDFStream) else value
    if not isinstance(content, bytes):
        return ""
    is_utf8 = content.startswith(b"\xef\xbb\xbf")
    text = content.decode("utf-8-sig") if is_utf8 else decode_text(content)
    return "\n".join(text.splitlines())


def _numbers(array: object) -> list[float]:
    return [float(resolve1(number)) for number in resolve1(array) or ()]


def _bounds(points: list[float], to_page: Matrix) -> Rect:
    xs, ys = points[::2], points[1::2]
    return apply_matrix_rect(to_page, (min(xs), min(ys), max(xs), max(ys)))


def _is_box(shape: LTCurve) -> bool:
    is_square = abs(shape.width - shape.height) < 1 and round(shape.width) in BOX_POINTS
    return is_square and isinstance(shape, LTRect) and shape.stroke


def _is_tick(mark: LTComponent, square: LTCurve) -> bool:
    x, y = (mark.x0 + mark.x1) / 2, (mark.y0 + mark.y1) / 2
    if isinstance(mark, LTChar) and mark.get_text().isspace():
        return False
    is_background = isinstance(mark, LTRect) and mark.width > square.width - 2
    is_inside = square.x0 + 1 < x < square.x1 - 1 and square.y0 + 1 < y < square.y1 - 1
    return is_inside and not is_background and mark.width < 2 * square.width
