"""A workbook's sheets, less what is struck out. calamine reads them, but sees no formatting."""

from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

from lxml import etree
from python_calamine import CalamineError, CalamineWorkbook

from butfor_services.dataset_producer.files import LARGEST_FILE
from butfor_services.dataset_producer.workbooks import ods, xls, xlsx
from butfor_shared.errors import BadInput

LARGEST_UNZIPPED = 4 * LARGEST_FILE


def read_sheets(content: bytes) -> Iterator[list[list[Any]]]:
    """Each sheet's rows, from its first row and column."""
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(_without_struck(content)))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
            if rows and content.startswith(xls.SIGNATURE):
                xls.clear_struck(rows, content, name)
            yield rows
    except CalamineError as error:
        raise BadInput(f"it isn't a readable workbook ({error}); save it again as .xlsx") from None


def _without_struck(content: bytes) -> bytes:
    """A file that is no zip, or a damaged one, is left for calamine to judge."""
    with suppress(BadZipFile, KeyError, etree.XMLSyntaxError):
        book = ZipFile(BytesIO(content))
        if sum(part.file_size for part in book.infolist()) > LARGEST_UNZIPPED:
            raise BadInput(f"it is over {LARGEST_UNZIPPED >> 20} MB unzipped; split it")
        is_ods = ods.CONTENT in book.namelist()
        if cleared := ods.cleared_parts(book) if is_ods else xlsx.cleared_parts(book):
            return _with_parts(book, cleared)
    return content


def _with_parts(book: ZipFile, parts: dict[str, bytes]) -> bytes:
    with ZipFile(output := BytesIO(), "w") as copy:
        for name in book.namelist():
            copy.writestr(name, parts.get(name) or book.read(name))
    return output.getvalue()
