"""Takes struck-out text out of an Excel workbook, since its reader sees no formatting."""

from contextlib import suppress
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from lxml import etree

from butfor_services.dataset_producer.files import LARGEST_FILE
from butfor_services.dataset_producer.office_xml import child, is_on, parse_xml
from butfor_shared.errors import BadInput

TEXT_PARTS = ("xl/sharedStrings", "xl/worksheets/")


def without_struck(content: bytes) -> bytes:
    """Any other kind of file, and a damaged one, is left for the reader to judge."""
    with suppress(BadZipFile, KeyError, etree.XMLSyntaxError):
        book = ZipFile(BytesIO(content))
        if sum(part.file_size for part in book.infolist()) > 4 * LARGEST_FILE:
            raise BadInput(f"it is over {LARGEST_FILE >> 18} MB unzipped; split it")
        struck = _struck_styles(parse_xml(book.read("xl/styles.xml")))
        texts = [n for n in book.namelist() if n.startswith(TEXT_PARTS) and n.endswith(".xml")]
        if struck or any(b"strike" in book.read(name) for name in texts):
            return _rewritten(book, texts, struck)
    return content


def _struck_styles(styles: etree._Element) -> set[str]:
    """Cells and styles refer to styles and fonts by their places."""
    fonts = enumerate(styles.iterfind("{*}fonts/{*}font"))
    struck = {str(place) for place, font in fonts if is_on(child(font, "strike"))}
    formats = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(place) for place, style in formats if style.get("fontId") in struck}


def _rewritten(book: ZipFile, texts: list[str], struck: set[str]) -> bytes:
    with ZipFile(output := BytesIO(), "w") as copy:
        for name in book.namelist():
            part = book.read(name)
            copy.writestr(name, _cleared(parse_xml(part), struck) if name in texts else part)
    return output.getvalue()


def _cleared(part: etree._Element, struck: set[str]) -> bytes:
    for cell in list(part.iter("{*}c")):
        if cell.get("s") in struck:
            del cell[:]
            cell.attrib.pop("t", "")
    for run in part.iter("{*}r"):
        if is_on(child(child(run, "rPr"), "strike")):
            for words in run.iter("{*}t"):
                words.text = ""
    return etree.tostring(part)
