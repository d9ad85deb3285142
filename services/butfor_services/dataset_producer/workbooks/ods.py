"""Takes struck-out text out of an OpenDocument spreadsheet."""

from bisect import bisect_right
from itertools import accumulate
from zipfile import ZipFile

from lxml import etree

from butfor_services.dataset_producer.office_xml import attribute, child, parse_xml

CONTENT, STYLES = "content.xml", "styles.xml"
REPEATED = "number-columns-repeated"

Strikes = dict[str, bool]
"""Whether each style strikes text out. One that says neither is absent."""


def cleared_parts(book: ZipFile) -> dict[str, bytes]:
    """The part that holds the text, by name, or none if nothing is struck out."""
    sources = [book.read(name) for name in (STYLES, CONTENT) if name in book.namelist()]
    if not any(b"text-line-through" in source for source in sources):
        return {}
    *_, content = parts = list(map(parse_xml, sources))
    strikes = _strikes([style for part in parts for style in part.iter("{*}style")])
    if not any(strikes.values()):
        return {}
    for table in content.iter("{*}table"):
        _clear_table(table, strikes)
    return {CONTENT: etree.tostring(content)}


def _strikes(styles: list[etree._Element]) -> Strikes:
    by_name = {attribute(style, "name"): style for style in styles}
    strikes: Strikes = {}
    for name in by_name:
        ancestor, seen = name, set()
        while ancestor in by_name and ancestor not in seen and name not in strikes:
            font = child(by_name[ancestor], "text-properties")
            # LibreOffice gives a cell both of these, and a span only the second.
            said = {attribute(font, f"text-line-through-{each}") for each in ("style", "type")}
            if said != {""}:
                strikes[name] = "none" not in said
            seen.add(ancestor)
            ancestor = attribute(by_name[ancestor], "parent-style-name")
    return strikes


def _clear_table(table: etree._Element, strikes: Strikes) -> None:
    """A cell with no style has its row's, or else its column's."""
    columns = list(table.iter("{*}table-column"))
    column_ends = list(accumulate(map(_width, columns)))
    column_styles = [*(attribute(column, "default-cell-style-name") for column in columns), ""]
    for row in table.iter("{*}table-row"):
        place = 0
        for cell in row.iterchildren("{*}table-cell", "{*}covered-table-cell"):
            style = (
                attribute(cell, "style-name")
                or attribute(row, "default-cell-style-name")
                or column_styles[bisect_right(column_ends, place)]
            )
            _clear_cell(cell, strikes, is_struck=strikes.get(style, False))
            place += _width(cell)


def _width(node: etree._Element) -> int:
    repeats = attribute(node, REPEATED)
    return int(repeats) if repeats.isdecimal() else 1


def _clear_cell(cell: etree._Element, strikes: Strikes, *, is_struck: bool) -> None:
    paragraphs = cell.findall("{*}p")
    for paragraph in paragraphs:
        _clear_text(paragraph, strikes, is_struck=is_struck)
    if is_struck and not any(words.strip() for each in paragraphs for words in each.itertext()):
        # A number or a date is in the attributes.
        repeats = {name: value for name, value in cell.items() if name.endswith(REPEATED)}
        cell.clear()
        cell.attrib.update(repeats)


def _clear_text(node: etree._Element, strikes: Strikes, *, is_struck: bool) -> None:
    is_struck = strikes.get(attribute(node, "style-name"), is_struck)
    for inner in node:
        _clear_text(inner, strikes, is_struck=is_struck)
        if is_struck:
            inner.tail = None
    if is_struck:
        node.text = None
