"""The printed lines of a PDF, in the order in which it draws them."""

import logging
import unicodedata
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import islice, pairwise
from statistics import median
from typing import NamedTuple

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTComponent, LTFigure, LTImage
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from butfor_services.dataset_producer.reports.lines import CELL_BORDER
from butfor_shared.errors import BadInput
from butfor_shared.messages.documents import LONGEST_TEXT

MOST_PAGES = 300
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}

# It warns of flaws in fonts and colours that make no difference to the text.
logging.getLogger("pdfminer").setLevel(logging.ERROR)


class Line(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    size: float


class Page(NamedTuple):
    lines: list[Line]
    pictured: float
    """The share of it that images cover."""


def read_pages(content: bytes) -> list[Page]:
    try:
        return list(_pages(content))
    except BadInput:
        raise
    except PDFEncryptionError:
        raise BadInput("it needs a password; save a copy without one") from None
    except Exception:  # A damaged file can fail anywhere in the library, in any way.
        raise BadInput("it isn't a readable PDF; export it again") from None


def _pages(content: bytes) -> Iterator[Page]:
    pages = list(islice(PDFPage.get_pages(BytesIO(content)), MOST_PAGES + 1))
    if len(pages) > MOST_PAGES:
        raise BadInput(f"it has over {MOST_PAGES} pages; split it")
    resources, length = PDFResourceManager(), 0
    device = PDFPageAggregator(resources)
    for page in pages:
        PDFPageInterpreter(resources, device).process_page(page)
        items = list(_flatten(layout := device.get_result()))
        letters = [item for item in items if isinstance(item, LTChar) and item.upright]
        if (length := length + len(letters)) > LONGEST_TEXT:
            raise BadInput(f"its text has over {LONGEST_TEXT:,} characters; split it")
        lines = [_line(row) for row in _rows(letters)]
        pictured = sum(item.width * item.height for item in items if isinstance(item, LTImage))
        yield Page(lines, pictured / max(1, layout.width * layout.height))


def _flatten(items: Iterable[LTComponent]) -> Iterator[LTComponent]:
    for item in items:
        yield from _flatten(item) if isinstance(item, LTFigure) else [item]


def _rows(letters: list[LTChar]) -> list[list[LTChar]]:
    rows: list[list[LTChar]] = []
    for letter in letters:
        if rows and abs(letter.y0 - rows[-1][-1].y0) <= 0.6 * max(letter.size, rows[-1][-1].size):
            rows[-1].append(letter)
        elif letter.get_text().strip():
            rows.append([letter])
    return rows


def _line(letters: list[LTChar]) -> Line:
    size = median(letter.size for letter in letters) or 1
    text = letters[0].get_text()
    for before, letter in pairwise(letters):
        gap = (letter.x0 - before.x1) / size
        text += (CELL_BORDER if gap > 1.5 else " " if gap > 0.15 else "") + letter.get_text()
    text = " ".join(text.translate(LIGATURES).split())
    return Line(text, letters[0].x0, letters[-1].x1, median(c.y0 for c in letters), size)
