"""HTML as prose."""

import re
import warnings
from collections.abc import Iterator
from html import escape

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString

from butfor_services.dataset_producer.marks import LITERAL, tags_in
from butfor_services.dataset_producer.reports.lines import CELL_BORDER, join_lines
from butfor_shared.errors import BadInput
from butfor_shared.messages.documents import LONGEST_TEXT

UNSEEN = {"head", "title", "script", "style", "noscript", "template", "svg", "del", "s", "strike"}
FURNITURE = {"nav", "footer", "button", "select", "dialog"}
CODE = {"pre", "code", "kbd", "samp", "tt"}
PARAGRAPHS = {"p", "li", "pre", "tr", "h1", "h2", "h3", "h4", "h5", "h6"}
BLOCKS = PARAGRAPHS | {"div", "br", "hr", "ul", "ol", "dl", "dt", "dd", "blockquote", "address"}
BLOCKS |= {"table", "caption", "td", "th", "figure", "figcaption", "details", "summary"}
BLOCKS |= {"main", "article", "section", "header", "aside", "form", "fieldset", "center"}
_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE)
_BRACKETED = re.compile(r"<([A-Za-z][^\s<>=/]*+)[^<>=/]*>")


def to_prose(source: str, *, is_page: bool = True) -> str:
    """Of a whole page, only the main part is read."""
    if len("".join(_MARKUP.sub("", source).split())) > 2 * LONGEST_TEXT:  # Parsing it is slow.
        raise BadInput(f"its text has over {LONGEST_TEXT:,} characters; split it")
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        root: Tag = BeautifulSoup(_escape_stray_brackets(source), "lxml")
    whole = _prose(root)
    for name in ("main", "article") if is_page else ():
        found = root.find_all(name, limit=2)
        # A small one is a teaser for another page.
        if len(found) == 1 and 3 * len(part := _prose(found[0])) > len(whole):
            return part
    return whole


def _prose(root: Tag) -> str:
    try:
        return join_lines("".join(_pieces(root)).split("\n"))
    except RecursionError:
        raise BadInput("its markup is nested too deeply; save it as text") from None


def _escape_stray_brackets(source: str) -> str:
    """A browser would hide <storm> and <ops@example.org> as unknown tags."""
    tags = tags_in(source) | {"meta", "col", "colgroup", "option", "o:p"}
    return _BRACKETED.sub(lambda m: m[0] if m[1].lower() in tags else escape(m[0], False), source)


def _pieces(tag: Tag, within: frozenset[str] = frozenset()) -> Iterator[str]:
    for node in tag.children:
        if type(node) is NavigableString:
            text = node if "pre" in within else node.replace("\n", " ")
            yield text.replace("<", LITERAL) if within & CODE else text
        elif not isinstance(node, Tag) or _is_hidden(node):
            continue
        elif node.name == "tr" and not _lays_out_paragraphs(node):
            yield f"\n{_row(node)}\n"
        else:
            border = "\n" if node.name in BLOCKS else ""
            yield border
            yield from _pieces(node, within | {node.name})
            yield border


def _row(row: Tag) -> str:
    cells = (" ".join("".join(_pieces(cell)).split()) for cell in _cells(row))
    return CELL_BORDER.join(filter(None, cells))


def _lays_out_paragraphs(row: Tag) -> bool:
    """Forms and e-mails put whole sections in one cell."""
    return any(len(cell.find_all(PARAGRAPHS, limit=2)) > 1 for cell in _cells(row))


def _cells(row: Tag) -> list[Tag]:
    return [cell for cell in row.children if isinstance(cell, Tag) and not _is_hidden(cell)]


def _is_hidden(tag: Tag) -> bool:
    style = str(tag.get("style", "")).replace(" ", "")
    is_styled_away = tag.has_attr("hidden") or "display:none" in style
    return tag.name in UNSEEN or tag.name in FURNITURE or is_styled_away
