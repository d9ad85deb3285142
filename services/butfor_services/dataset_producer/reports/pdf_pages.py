"""A PDF's pages, as what is printed and written on each."""

import logging
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import islice
from statistics import median
from typing import NamedTuple

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTComponent, LTCurve, LTFigure, LTImage, LTPage, LTRect
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import resolve1
from pdfminer.utils import Matrix

from butfor_services.dataset_producer.reports import pdf_forms
from butfor_services.dataset_producer.reports.pdf_lines import Printed, Rule, by_direction, to_lines
from butfor_shared.errors import BadInput
from butfor_shared.messages.documents import LONGEST_TEXT

MOST_PAGES = 300
THICKEST_RULE_POINTS = 2
MARGIN_SHARE = 0.09
"""Of the page, on each side. It is about an inch at the top and the foot."""

# It warns of flaws in fonts and colours that make no difference to the text.
logging.getLogger("pdfminer").setLevel(logging.ERROR)


class Page(NamedTuple):
    lines: list[Printed]
    answers: list[Printed]
    """A form's typed answers and boxes, which have yet to be put among the lines."""
    sideways: list[Printed]
    """What runs in another direction than most of the page."""
    pictured: float
    """The share of it that images cover."""
    is_black_and_white: bool
    """Whether one of its images has one bit a point, as only scanners' have."""
    in_margins: int
    """How many of its characters are at its edges, where faxes, scanners and courts stamp it."""


class _Device(PDFPageAggregator):
    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        """Keeps the page's shift and turn, which apply to its annotations too."""
        self.to_page = ctm
        super().begin_page(page, ctm)


def read_pages(content: bytes) -> list[Page]:
    try:
        return list(_pages(PDFDocument(PDFParser(BytesIO(content)))))
    except BadInput:
        raise
    except PDFEncryptionError:
        raise BadInput("it needs a password; save a copy without one") from None
    except Exception:  # A damaged file can fail anywhere in the library, in any way.
        raise BadInput("it isn't a readable PDF; export it again") from None


def _pages(document: PDFDocument) -> Iterator[Page]:
    if "Collection" in document.catalog:
        raise BadInput("it is a portfolio of other files; extract them")
    if resolve1(document.catalog.get("NeedsRendering")):
        raise BadInput("it is an XFA form, which only Adobe's readers show; print it to a new PDF")
    pages = list(islice(PDFPage.create_pages(document), MOST_PAGES + 1))
    if len(pages) > MOST_PAGES:
        raise BadInput(f"it has over {MOST_PAGES} pages; split it")
    resources, length = PDFResourceManager(), 0
    device = _Device(resources)
    for source in pages:
        PDFPageInterpreter(resources, device).process_page(source)
        page = _page(device.get_result(), pdf_forms.shown(source.annots), device.to_page)
        if (length := length + sum(len(line.text) for line in page.lines)) > LONGEST_TEXT:
            raise BadInput(f"its text has over {LONGEST_TEXT:,} characters; split it")
        yield page


def _page(layout: LTPage, annotations: list[pdf_forms.Annotation], to_page: Matrix) -> Page:
    items = list(_flatten(layout))
    characters = [item for item in items if isinstance(item, LTChar)]
    shapes = [item for item in items if isinstance(item, LTCurve)]
    boxes, characters = pdf_forms.drawn_boxes(shapes, characters)
    letters, *turned = by_direction(characters) or [[]]
    across, down = _rules(shapes)
    lines = to_lines(letters, sorted([*across, *pdf_forms.strikes(annotations, to_page)]), down)
    size = median([line.size for line in lines] or [10])
    answers = list(pdf_forms.answers(annotations, to_page, size))
    answers += [box for box in boxes if not any(pdf_forms.covers(one, box) for one in answers)]
    sideways = [line for direction in turned for line in to_lines(direction, [], [])]
    images = [item for item in items if isinstance(item, LTImage)]
    pictured = sum(one.width * one.height for one in images) / max(1, layout.width * layout.height)
    is_black_and_white = any(one.bits == 1 for one in images)
    in_margins = sum(_is_in_margin(character, layout) for character in characters)
    return Page(lines, answers, sideways, pictured, is_black_and_white, in_margins)


def _is_in_margin(character: LTChar, page: LTPage) -> bool:
    across, down = MARGIN_SHARE * page.width, MARGIN_SHARE * page.height
    is_within_sides = across < character.x1 and character.x0 < page.width - across
    return not (is_within_sides and down < character.y1 and character.y0 < page.height - down)


def _flatten(items: Iterable[LTComponent]) -> Iterator[LTComponent]:
    for item in items:
        yield from _flatten(item) if isinstance(item, LTFigure) else [item]


def _rules(shapes: list[LTCurve]) -> tuple[list[Rule], list[Rule]]:
    """Those that run across the page, and those that run down it."""
    across, down = [], []
    for shape in shapes:
        if shape.height <= THICKEST_RULE_POINTS:
            across.append(Rule((shape.y0 + shape.y1) / 2, shape.x0, shape.x1))
        elif shape.width <= THICKEST_RULE_POINTS or (isinstance(shape, LTRect) and shape.stroke):
            down += [Rule(side, shape.y0, shape.y1) for side in (shape.x0, shape.x1)]
    return across, sorted(down)
