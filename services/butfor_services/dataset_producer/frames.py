"""Reads a pandas DataFrame, without importing pandas."""

from collections.abc import Iterator
from typing import Any, Protocol, runtime_checkable

from butfor_services.dataset_producer.records import Reading, Record, from_object
from butfor_services.dataset_producer.rows import read_rows
from butfor_services.dataset_producer.tables import as_text, column_name


@runtime_checkable
class Frame(Protocol):
    def itertuples(self) -> Any: ...


def read_frame(frame: Any, name: str, reading: Reading) -> Iterator[Record]:
    """Rows are numbered from 0, as `iloc` counts them."""
    if column_name(str(frame.index.name)) == "id" and frame.index.name not in frame.columns:
        frame = frame.reset_index()
    header = [column_name(str(column)) for column in frame.columns]
    cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    rows = list(enumerate(cells))
    if "events" in header and any(isinstance(r[header.index("events")], list) for _, r in rows):
        for number, row in rows:
            fields = {key: cell for key, cell in zip(header, row, strict=True) if cell is not None}
            yield f"{name}: row {number}", from_object(fields, f"{name}#{number + 1}", reading)
        return
    texts = [(n, ["" if cell is None else as_text(cell) for cell in row]) for n, row in rows]
    yield from read_rows(list(map(str, frame.columns)), texts, name, name, reading)
