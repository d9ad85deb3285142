"""HTML as lines. An element that isn't known is read, so that no text is lost unnoticed."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby, islice
from typing import NamedTuple

from cssselect2 import ElementWrapper
from lxml import etree

from butfor_services.dataset_producer.marks import LITERAL, tags_in
from butfor_services.dataset_producer.reports import controls, css, plain
from butfor_services.dataset_producer.reports.lines import (
    CELL_BORDER,
    Kind,
    Line,
    could_be_heading,
    tidy,
)
from butfor_shared.errors import BadInput
from butfor_shared.messages.documents import LONGEST_TEXT

HEADINGS = {f"h{level}": level for level in range(1, 7)}
CODE = {"pre", "code", "kbd", "samp", "tt"}
ITEMS = {"li", "ac:task"}
CAPTIONS = {"caption", "figcaption", "ac:caption"}
PARAGRAPHS = {"p", "pre", "tr", *ITEMS, *HEADINGS}
BLOCKS = PARAGRAPHS | CAPTIONS | {"div", "br", "hr", "ul", "ol", "dl", "dt", "dd", "blockquote"}
BLOCKS |= {"table", "td", "th", "figure", "details", "summary", "address", "legend", "text"}
BLOCKS |= {"main", "article", "section", "header", "footer", "aside", "form", "fieldset", "center"}
BLOCKS |= {"dialog", "textarea", "ac:rich-text-body", "ac:plain-text-body", "ac:layout-cell"}
SECTIONS = ("main", "article", "section", "blockquote", "figure")
"""A footer inside one of these is part of the report, not of the site."""
VOID = {"meta", "col", "colgroup", "option", "input", "o:p"}
TOO_DEEP = "its markup is nested too deeply; save it as text"

_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE)
_BRACKETED = re.compile(r"<([A-Za-z][^\s<>=/]*+)[^<>=/]*>")
_MACRO_BODY = re.compile(r"(?<=body>)\s*<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_END_OF_PAGE = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)


class Setting(NamedTuple):
    """What the elements around a piece of text make of it."""

    kind: Kind = "paragraph"
    level: int = 0
    is_bold: bool = False
    is_code: bool = False


class Piece(NamedTuple):
    text: str
    setting: Setting


BREAK = Piece("\n", Setting())


def read(source: str, *, is_page: bool = True) -> list[Line]:
    """Of a whole page, what surrounds the report is left out."""
    if len("".join(_MARKUP.sub("", source).split())) > 2 * LONGEST_TEXT:  # Parsing it is slow.
        raise BadInput(f"its text has over {LONGEST_TEXT:,} characters; split it")
    root = _parse(source)
    page = _Page(css.Styles(sheet.text or "" for sheet in root.iter("style") if _applies(sheet)))
    element = ElementWrapper.from_html_root(root)
    try:
        return page.report(element) if is_page else page.lines(element)
    except RecursionError:
        raise BadInput(TOO_DEEP) from None


def _parse(source: str) -> etree._Element:
    source = _MACRO_BODY.sub(lambda body: escape(body[1]), source)
    source = _END_OF_PAGE.sub("", _escape_stray_brackets(source))  # Browsers read on past it.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(f"<html>{source}".encode(errors="replace"), parser)
    if parser.error_log.filter_from_fatals():
        raise BadInput(TOO_DEEP)
    return root


def _escape_stray_brackets(source: str) -> str:
    """A browser would hide <storm> and <ops@example.org> as unknown tags."""
    tags = tags_in(source) | VOID
    return _BRACKETED.sub(lambda m: m[0] if m[1].lower() in tags else escape(m[0], False), source)


def _applies(sheet: etree._Element) -> bool:
    return sheet.get("media", "all") in {"all", "screen"}


class _Page:
    def __init__(self, styles: css.Styles) -> None:
        self._styles = styles
        self._left_out: set[etree._Element] = set()

    def lines(self, element: ElementWrapper) -> list[Line]:
        return list(_lines(self._inside(element, Setting())))

    def report(self, page: ElementWrapper) -> list[Line]:
        """One `main` or `article` is the report, unless the page goes on in prose outside it."""
        root = page.etree_element
        self._left_out = {e for e in root.iter("footer") if not list(e.iterancestors(*SECTIONS))}
        candidates = (list(root.iter(name)) for name in ("main", "article"))
        main = next((found[0] for found in candidates if len(found) == 1), None)
        whole = self.lines(page)
        if main is None:
            return whole
        part = self.lines(next(one for one in page.iter_subtree() if one.etree_element is main))
        if 3 * _length(part) <= _length(whole):  # It is a teaser for another page.
            return whole
        margins = set(root.iter("aside", "article")) - {*main.iter(), *main.iterancestors()}
        self._left_out |= {*margins, main}
        goes_on = any(map(_says_something, self.lines(page)))
        self._left_out.remove(main)
        return self.lines(page) if goes_on else part

    def _inside(self, element: ElementWrapper, setting: Setting) -> Iterator[Piece]:
        yield from _text(element.etree_element.text, setting)
        for child in element.iter_children():
            yield from self._element(child, setting)
            yield from _text(child.etree_element.tail, setting)

    def _element(self, element: ElementWrapper, around: Setting) -> Iterator[Piece]:
        node, name = element.etree_element, element.local_name
        style = self._styles.of(element)
        if node in self._left_out or css.is_unread(style):
            return
        setting = _setting(node, around)._replace(is_bold=css.is_bold(style, around.is_bold))
        border = [BREAK] if name in BLOCKS or node.get("ac:name") == "title" else []
        yield from border
        yield Piece(controls.shown_before(node), setting)
        if name == "tr" and not _lays_out_paragraphs(node):
            yield Piece(self._row(element), Setting("row"))
        elif name == "pre" and _is_typed_prose(node):
            yield from _broken(plain.unwrap("".join(map(str, node.itertext()))), around)
        elif name not in controls.SHOW_NO_CONTENT:
            yield from self._inside(element, setting)
        yield from border

    def _row(self, row: ElementWrapper) -> str:
        texts = [row.etree_element.text or ""]
        for cell in row.iter_children():
            pieces = self._element(cell, Setting())
            texts += ["".join(piece.text for piece in pieces), cell.etree_element.tail or ""]
        return CELL_BORDER.join(filter(None, map(tidy, texts)))


def _setting(node: etree._Element, around: Setting) -> Setting:
    name, given = node.tag, node.get("aria-level", "")
    level = int(given) if given.isdecimal() else 0
    if name in HEADINGS or node.get("role") == "heading":
        return Setting("heading", level or HEADINGS.get(str(name), 2))
    if name in ITEMS:
        return Setting("item", level or (around.level + 1 if around.kind == "item" else 1))
    if name in CAPTIONS:
        return Setting("caption")
    if name == "pre" or node.get("ac:name") in {"code", "noformat"}:
        return Setting("code", is_code=True)
    return around._replace(is_code=True) if name in CODE else around


def _text(text: str | None, setting: Setting) -> Iterator[Piece]:
    if not text:
        return
    text = text.replace("<", LITERAL) if setting.is_code else text
    if setting.kind == "code":
        yield from _broken(text, setting)
    else:
        yield Piece(text, setting)


def _broken(text: str, setting: Setting) -> Iterator[Piece]:
    for place, line in enumerate(text.split("\n")):
        yield from [BREAK, Piece(line, setting)] if place else [Piece(line, setting)]


def _lines(pieces: Iterable[Piece]) -> Iterator[Line]:
    """A short paragraph that is all bold is a heading, one level under the last true one."""
    level = 0
    for _, run in groupby(pieces, key=lambda piece: piece is BREAK):
        line = list(run)
        if not (text := tidy("".join(piece.text for piece in line))):
            continue
        settings = [piece.setting for piece in line if piece.text.strip().strip(":")]
        first = settings[0] if settings else line[0].setting
        level = first.level if first.kind == "heading" else level
        is_bold = all(setting.is_bold for setting in settings)
        if first.kind == "paragraph" and is_bold and could_be_heading(text):
            yield Line(text, "heading", level + 1)
        else:
            yield Line(text, first.kind, first.level)


def _lays_out_paragraphs(row: etree._Element) -> bool:
    """Forms and e-mails put whole sections in one cell."""
    return any(len(list(islice(cell.iter(*PARAGRAPHS), 2))) > 1 for cell in row)


def _is_typed_prose(pre: etree._Element) -> bool:
    """Mailing lists' archives show a whole message as preformatted text."""
    words = (pre.text or "").split()
    plain_words = sum(word.strip(".,").isalpha() for word in words)
    is_unmarked = all(child.tag == "a" for child in pre)
    return is_unmarked and len(words) >= 20 and plain_words > 0.85 * len(words)


def _says_something(line: Line) -> bool:
    """A site's own labels and links are a few words, with no punctuation."""
    is_long = line.text.count(" ") >= 4
    return (
        is_long or line.kind in {"heading", "row"} or line.text.endswith(".") or ": " in line.text
    )


def _length(lines: Iterable[Line]) -> int:
    return sum(len(line.text) for line in lines)
