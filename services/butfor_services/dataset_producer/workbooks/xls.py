"""Takes struck-out text out of a sheet of an .xls workbook. xlrd reads its fonts."""

from io import StringIO
from itertools import pairwise, product
from typing import Any

from butfor_shared.errors import BadInput

SIGNATURE = b"\xd0\xcf\x11\xe0"


def clear_struck(rows: list[list[Any]], content: bytes, sheet_name: str) -> None:
    """`rows` are that sheet's values."""
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, on_demand=True, logfile=StringIO()
        )
        struck = {place for place, font in enumerate(book.font_list) if font.struck_out}
        if not struck:
            return
        sheet = book.sheet_by_name(sheet_name)
    except Exception:  # A damaged file can fail anywhere in the library, in any way.
        raise BadInput("its formatting can't be read; save it again as .xlsx") from None
    height, width = min(len(rows), sheet.nrows), min(len(rows[0]), sheet.ncols)
    for row, column in product(range(height), range(width)):
        font = book.xf_list[sheet.cell_xf_index(row, column)].font_index
        if runs := sheet.rich_text_runlist_map.get((row, column)):
            text = sheet.cell_value(row, column)
            rows[row][column] = _unstruck(text, [(0, font), *runs], struck)
        elif font in struck:
            rows[row][column] = ""


def _unstruck(text: str, runs: list[tuple[int, int]], struck: set[int]) -> str:
    """Each run is where it starts, in UTF-16 units, and its font."""
    units = text.encode("utf-16-le", errors="surrogatepass")
    spans = pairwise([*(2 * start for start, _ in runs), len(units)])
    kept = (
        units[start:end]
        for (start, end), (_, font) in zip(spans, runs, strict=True)
        if font not in struck
    )
    return b"".join(kept).decode("utf-16-le", errors="replace")
