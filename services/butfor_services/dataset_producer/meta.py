"""A report's `meta`: the fields that came with it, and its date where that is beyond doubt."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from typing import Any

from butfor_services.dataset_producer.tables import column_name

DATE_FIELDS = ("date", "incident_date", "date_of_incident", "event_date", "occurred", "occurred_at")
DATE_FIELDS_OF_RECORDS = ("opened", "opened_at", "created", "created_at", "created_date")
DAY_FIRST, MONTH_FIRST = True, False
EITHER_ORDER = frozenset((DAY_FIRST, MONTH_FIRST))
LONGEST_DATE = 60

_YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_./ ]?)(\d\d?)\2(\d\d?)(?!\d)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_YEAR_LAST = re.compile(
    rf"(?<![^\W_])(?:\d\d?[-_. ](?:\d\d?|{_MONTH})|{_MONTH}[-_. ]\d\d?,?)[-_. ](?:19|20)\d\d(?!\d)",
    re.IGNORECASE,
)


def describe(
    fields: Mapping[Any, Any], name: str = "", orders: frozenset[bool] = EITHER_ORDER
) -> dict[str, Any] | None:
    """Values are strings, or lists of them. `name` is a file's, and may hold the date."""
    values = {column_name(str(field)): _plain(value) for field, value in fields.items()}
    meta = {field: value for field, value in values.items() if value}
    written = written_date(meta)
    found = _iso(written, orders) or _iso_in_name(name)
    if "date" in meta and not _iso(written, orders):
        meta["date_as_written"] = meta.pop("date")
    if found:
        meta["date"] = found
    return meta or None


def written_date(fields: Mapping[str, Any]) -> str:
    given = (fields.get(name) for name in (*DATE_FIELDS, *DATE_FIELDS_OF_RECORDS))
    return next((value for value in given if value and isinstance(value, str)), "")


def orders_of(column: Iterable[str]) -> frozenset[bool]:
    """One date such as 25/03/2024 shows the order of all the others in its column."""
    shown: set[bool] = set()
    for written in set(column):
        numbers = re.match(r"(\d\d?)[-./](\d\d?)[-./]\d\d", written)
        if numbers and max(int(numbers[1]), int(numbers[2])) > 12:
            shown.add(DAY_FIRST if int(numbers[1]) > 12 else MONTH_FIRST)
    return frozenset(shown) or EITHER_ORDER


def _plain(value: object) -> str | list[str]:
    """Nested fields are left out."""
    if isinstance(value, list):
        return [str(one) for one in value if not isinstance(one, list | dict)]
    return "" if isinstance(value, dict) else str(value).strip()


def _iso_in_name(name: str) -> str | None:
    """The file's own name counts before its folders'."""
    for part in (name.rpartition("/")[2], name):
        if found := _YEAR_FIRST.search(part) or _YEAR_LAST.search(part):
            return _iso(found[0].replace("_", "-"), EITHER_ORDER)
    return None


@lru_cache(maxsize=4096)
def _iso(written: str, orders: frozenset[bool]) -> str | None:
    if not written or len(written) > LONGEST_DATE:
        return None
    with suppress(ValueError, OverflowError):
        if parts := _YEAR_FIRST.match(written):
            is_whole = parts[2] or len(parts[0]) == len("20240131")
            return str(date(int(parts[1]), int(parts[3]), int(parts[4]))) if is_whole else None
        if written.isdigit():
            return None
        from dateutil.parser import parse

        # A part that is missing shows as a difference between the two defaults.
        readings = {
            parse(written, dayfirst=order, default=default, ignoretz=True).date()
            for order in orders
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        }
        return str(readings.pop()) if len(readings) == 1 else None
    return None
