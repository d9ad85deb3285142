"""Takes struck-out text out of an .xlsx workbook."""

from copy import deepcopy
from zipfile import ZipFile

from lxml import etree

from butfor_services.dataset_producer.office_xml import child, is_on, parse_xml

STRINGS, SHEETS = "xl/sharedStrings.xml", "xl/worksheets/"


def cleared_parts(book: ZipFile) -> dict[str, bytes]:
    """The parts that hold text, by name, or none if nothing is struck out."""
    struck = _struck_styles(parse_xml(book.read("xl/styles.xml")))
    names = [n for n in book.namelist() if n.startswith((STRINGS, SHEETS)) and n.endswith(".xml")]
    if not (struck or any(b"strike" in book.read(name) for name in names)):
        return {}
    parts = {name: parse_xml(book.read(name)) for name in names}
    strings = list(parts[STRINGS].iterchildren("{*}si")) if STRINGS in parts else []
    for part in parts.values():
        for cell in list(part.iter("{*}c")):
            if cell.get("s") in struck:
                _clear_cell(cell, strings)
        _clear_runs(part)
    return {name: etree.tostring(part) for name, part in parts.items()}


def _struck_styles(styles: etree._Element) -> set[str]:
    """Cells and styles refer to styles and fonts by their places."""
    fonts = enumerate(styles.iterfind("{*}fonts/{*}font"))
    struck = {str(place) for place, font in fonts if is_on(child(font, "strike"))}
    formats = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(place) for place, style in formats if style.get("fontId") in struck}


def _clear_cell(cell: etree._Element, strings: list[etree._Element]) -> None:
    """Runs with a font of their own don't have the cell's, and so stay."""
    string, place = child(cell, "is"), cell.findtext("{*}v") or ""
    if cell.get("t") == "s" and place.isdecimal() and int(place) < len(strings):
        string = strings[int(place)]
    runs = [] if string is None else string.findall("{*}r")
    del cell[:]
    cell.set("t", "inlineStr")
    inline = etree.SubElement(cell, etree.QName(etree.QName(cell).namespace, "is"))
    inline.extend(deepcopy(run) for run in runs if child(run, "rPr") is not None)


def _clear_runs(part: etree._Element) -> None:
    for run in part.iter("{*}r"):
        if is_on(child(child(run, "rPr"), "strike")):
            for words in run.iter("{*}t"):
                words.text = ""
