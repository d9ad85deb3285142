"""A PDF as prose. It has only printed lines, so paragraphs are told from their places."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from butfor_services.dataset_producer.reports.lines import BULLET, CELL_BORDER, join_lines
from butfor_services.dataset_producer.reports.pdf_lines import Line, Page, read_pages
from butfor_shared.errors import BadInput

_ITEM = re.compile(r"(?:\d{1,2}[.)]|[-–*]) (?:\| )?")
_ENTRY = re.compile(rf"{BULLET.pattern}|{_ITEM.pattern}|\[?\d+:\d\d:\d\d")
_PAGE_NUMBER = re.compile(r"(?:page |- )?0(?: ?(?:of|/) ?0| -)?", re.IGNORECASE)


def to_prose(content: bytes) -> str:
    pages = read_pages(content)
    _refuse_unreadable(pages)
    lines = list(_without_margins([page.lines for page in pages if page.lines]))
    return join_lines(_paragraphs(lines))


def _refuse_unreadable(pages: list[Page]) -> None:
    texts = ["".join(line.text for line in page.lines) for page in pages]
    # A scanner often stamps a few words on each image.
    bare = {n: page.pictured for n, page in enumerate(pages, 1) if len(texts[n - 1]) < 60}
    if not any(texts) or sum(map(bool, bare.values())) > len(pages) / 2:
        raise BadInput("it is a scan, or has no text; run OCR on it first, as with ocrmypdf")
    # A picture that fills the first page is a cover.
    if scans := [str(number) for number, share in bare.items() if number > 1 and share > 0.85]:
        raise BadInput(
            f"it has scanned pages with no text ({', '.join(scans[:20])}); run OCR on it first, "
            "as with `ocrmypdf --redo-ocr`, or remove them"
        )
    if sum(text.count("(cid:") for text in texts) > sum(map(len, texts)) / 20:
        raise BadInput("its fonts don't say which letters they draw; run OCR on it first")


def _without_margins(pages: list[list[Line]]) -> Iterator[Line]:
    """Leaves out page numbers, and headers and footers that most pages repeat."""
    edges = [{min(page, key=_height), max(page, key=_height)} for page in pages]
    repeats = Counter((_shape(line), round(line.y)) for edge in edges for line in edge)
    for page, edge in zip(pages, edges, strict=True):
        for line in page:
            is_repeated = repeats[_shape(line), round(line.y)] > max(1, len(pages) / 2)
            if line not in edge or not (is_repeated or _PAGE_NUMBER.fullmatch(_shape(line))):
                yield line


def _height(line: Line) -> float:
    return line.y


def _shape(line: Line) -> str:
    return re.sub(r"\d+", "0", line.text)


def _paragraphs(lines: list[Line]) -> Iterator[str]:
    wraps = [(a, b) for a, b in pairwise(lines) if b.text[:1].islower() and a.y > b.y]
    leading = median([(a.y - b.y) / a.size for a, b in wraps] or [1.3])
    words = {word for line in lines for word in re.findall(r"\w+", line.text.lower())}
    paragraph = ""
    for index, line in enumerate(lines):
        column = [n for n in lines[max(0, index - 15) : index + 15] if _share_column(n, line)]
        margin = max(near.right for near in column)
        if index and _runs_on(lines[index - 1], line, leading, margin):
            paragraph = _join(paragraph, line.text, words)
        else:
            yield paragraph
            paragraph = line.text[item.end() :] if (item := _ITEM.match(line.text)) else line.text
    yield paragraph


def _share_column(a: Line, b: Line) -> bool:
    return abs(a.left - b.left) <= 4 * abs(b.size)


def _runs_on(line: Line, after: Line, leading: float, margin: float) -> bool:
    if abs(line.size - after.size) > 0.5 or _ENTRY.match(after.text) or CELL_BORDER in after.text:
        return False
    if after.y > line.y:  # A new page or column.
        return after.text[:1].islower() or (
            _is_full(line, after, margin) and line.text[-1:].isalpha()
        )
    is_next = (line.y - after.y) / line.size < 1.12 * leading
    return is_next and (after.text[:1].islower() or _is_full(line, after, margin))


def _is_full(line: Line, after: Line, margin: float) -> bool:
    """Whether the next word would not have fitted on it."""
    word = after.text.partition(" ")[0]
    return line.right + (len(word) + 2) * 0.6 * after.size > margin


def _join(paragraph: str, more: str, words: set[str]) -> str:
    """A hyphen at a line's end is dropped if the word appears elsewhere without it."""
    broken, rest = re.search(r"(\w+)[-\u2010]$", paragraph[-40:]), re.match(r"\w+", more)
    if not (broken and rest):
        return f"{paragraph} {more}"
    return (paragraph[:-1] if (broken[1] + rest[0]).lower() in words else paragraph) + more
