"""A PDF as lines of prose. It has only letters and places, so their kinds are inferred."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial, reduce

from butfor_services.dataset_producer.reports import pdf_forms
from butfor_services.dataset_producer.reports.lines import (
    BULLET,
    CELL_BORDER,
    NUMBER_OR_DASH,
    Line,
    could_be_heading,
    tidy,
)
from butfor_services.dataset_producer.reports.pdf_lines import Printed
from butfor_services.dataset_producer.reports.pdf_pages import Page, read_pages
from butfor_services.dataset_producer.reports.pdf_rows import Cell, Row, to_rows
from butfor_shared.errors import BadInput

LARGER = 1.12
"""How many times the body's size makes a heading."""
LONGEST_LARGE_HEADING = 160
LONGEST_STAMP = 60
"""Characters. A scanner often puts a few words on each image."""
SCAN_SHARE, LIKELY_SCAN_SHARE = 0.85, 0.5
"""How much of a page with no text a picture must cover.

The second is for one in a fax's black and white, and for the first page: no report opens with a
bare figure.
"""
FEWEST_TITLE_WORDS = 3
"""Fewer in large type may be a stamp, such as "Public version"."""

_PAGE_NUMBER = re.compile(r"(?:page |- )?0(?: ?(?:of|/) ?0| -)?", re.IGNORECASE)
_BALLOON = re.compile(r"(?:Comment(?:ed)? \[\w+\]|Deleted|Formatted): ")


def read(content: bytes) -> list[Line]:
    pages = read_pages(content)
    _refuse_unreadable(pages)
    printed = _without_margins([_without_balloons(page.lines) for page in pages])
    filled = [pdf_forms.insert(one, page.answers) for one, page in zip(printed, pages, strict=True)]
    sideways = list(dict.fromkeys(line for page in pages for line in page.sideways))
    return list(_lines(list(to_rows([*filled, sideways]))))


def _all_lines(page: Page) -> list[Printed]:
    return [*page.lines, *page.answers, *page.sideways]


def _refuse_unreadable(pages: list[Page]) -> None:
    texts = ["".join(line.text for line in _all_lines(page)) for page in pages]
    bare = {
        number: page
        for number, (page, text) in enumerate(zip(pages, texts, strict=True), start=1)
        if _is_bare_picture(page, text)
    }
    if not any(texts) or len(bare) > len(pages) / 2:
        raise BadInput("it is a scan, or has no text; run OCR on it first, as with ocrmypdf")
    scans = [number for number, page in bare.items() if number > 1 and _is_scan_sized(page)]
    if 1 in bare and bare[1].pictured > LIKELY_SCAN_SHARE and not _has_cover(pages):
        scans.insert(0, 1)
    if scans:
        raise BadInput(
            f"it has scanned pages with no text ({', '.join(map(str, scans[:20]))}); run OCR on "
            "it first, as with `ocrmypdf --redo-ocr`, or remove them if they are only pictures"
        )
    if sum(text.count("(cid:") for text in texts) > sum(map(len, texts)) / 20:
        raise BadInput("its fonts don't say which letters they draw; run OCR on it first")


def _is_bare_picture(page: Page, text: str) -> bool:
    """A stamp in the margin of a large picture may be of any length."""
    stamped = page.in_margins if page.pictured > LIKELY_SCAN_SHARE else 0
    return page.pictured > 0 and len(text) - stamped < LONGEST_STAMP


def _is_scan_sized(page: Page) -> bool:
    return page.pictured > (LIKELY_SCAN_SHARE if page.is_black_and_white else SCAN_SHARE)


def _has_cover(pages: list[Page]) -> bool:
    """Only a typed title tells a cover's picture from a scan, whose words would be lost."""
    first, later = pages[0], [line for page in pages[1:] for line in page.lines]
    if first.is_black_and_white or not later:
        return False
    title_size = LARGER * _commonest(later).size
    title = " ".join(line.text for line in first.lines if line.size > title_size)
    return len(title.split()) >= FEWEST_TITLE_WORDS


def _without_balloons(page: list[Printed]) -> list[Printed]:
    """Word prints comments and tracked changes in a margin, to the right of the text."""
    if not page:
        return page
    left, right = min(line.left for line in page), max(line.right for line in page)
    balloons = [line.left for line in page if _BALLOON.match(line.text)]
    margin = min((start for start in balloons if start > (left + right) / 2), default=right + 2)
    return [line for line in page if line.left < margin - 1]


def _without_margins(pages: list[list[Printed]]) -> list[list[Printed]]:
    """Leaves out page numbers, and headers and footers that most pages repeat."""
    edges = [_edges(page) for page in pages]
    repeats = Counter(key for edge in edges for key in {(_shape(e), round(e.y)) for e in edge})
    most = max(1, sum(map(bool, pages)) / 2)

    def is_margin(line: Printed, edge: set[Printed]) -> bool:
        is_alone = sum(abs(other.y - line.y) < line.size for other in edge) == 1
        is_number = is_alone and bool(_PAGE_NUMBER.fullmatch(_shape(line)))
        return is_number or repeats[_shape(line), round(line.y)] > most

    return [
        [line for line in page if not (line in edge and is_margin(line, edge))]
        for page, edge in zip(pages, edges, strict=True)
    ]


def _edges(page: list[Printed]) -> set[Printed]:
    heights = [line.y for line in page] or [0]
    top, bottom = max(heights), min(heights)
    return {line for line in page if min(top - line.y, line.y - bottom) < line.size / 2}


def _shape(line: Printed) -> str:
    """Page numbers change from page to page. So do the times in a table, which must stay."""
    return re.sub(r"(?<![\d:])\d+(?![\d:])", "0", line.text)


def _lines(rows: list[Row]) -> Iterator[Line]:
    printed = [line for row in rows for cell in row for line in cell]
    if not printed:
        return
    body = _commonest(printed)
    words = {word for line in printed for word in re.findall(r"\w+", line.text.lower())}
    sizes = sorted({round(line.size) for line in printed if line.size > LARGER * body.size})
    indents: list[float] = []
    for row in rows:
        first, parts = row[0][0], [line for cell in row for line in cell]
        text = CELL_BORDER.join(_text(cell, words) for cell in row)
        is_large = first.size > LARGER * body.size and len(text) <= LONGEST_LARGE_HEADING
        is_bold = all(line.is_bold for line in parts) and not body.is_bold
        if all(line.is_fixed_width for line in parts) and not body.is_fixed_width and not is_large:
            yield from (Line(tidy(line.text), "code") for line in parts)
        elif len(row) > 1:
            yield Line(tidy(text), "row")
        elif is_large and not text.endswith("."):
            yield Line(tidy(text), "heading", len(sizes) - sizes.index(round(first.size)))
        elif is_bold and could_be_heading(text) and not BULLET.match(text):
            yield Line(tidy(text), "heading", len(sizes) + 1)
        elif (number := NUMBER_OR_DASH.match(text)) or BULLET.match(text):
            indents = [*(left for left in indents if left < first.left - first.size), first.left]
            yield Line(tidy(text[number.end() if number else 0 :]), "item", len(indents))
        else:  # A form's answer may have several paragraphs.
            yield from (Line(tidy(paragraph)) for paragraph in text.split("\n"))


def _commonest(lines: list[Printed]) -> Printed:
    """A line in the type that most of the sentences are set in. A long log doesn't count."""
    sentences = [line for line in lines if line.text.endswith(".")] or lines
    letters = Counter[Printed]()
    for line in sentences:
        font = line._replace(text="", left=0, right=0, y=0, size=round(line.size, 1))
        letters[font] += len(line.text)
    return letters.most_common(1)[0][0]


def _text(cell: Cell, words: set[str]) -> str:
    return reduce(partial(_join, words=words), (line.text for line in cell))


def _join(paragraph: str, more: str, words: set[str]) -> str:
    """A hyphen at a line's end is dropped if the word appears elsewhere without it."""
    broken, rest = re.search(r"(\w+)[-\u2010]$", paragraph[-40:]), re.match(r"\w+", more)
    if not (broken and rest):
        return f"{paragraph} {more}"
    return (paragraph[:-1] if (broken[1] + rest[0]).lower() in words else paragraph) + more
