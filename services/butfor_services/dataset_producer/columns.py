"""What each column of a table is for, and each row as the cells that matter."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from butfor_services.dataset_producer.tables import NoHeader, Rows, column_name, heading, read_table
from butfor_shared.errors import BadInput

NO_TEXT = "no column is headed 'text'; name one so, or give --text-column"
PAIR_COLUMNS = ("event_a", "event_b", "causal")
# As Jira, GitHub, Azure DevOps, ServiceNow and their like name them.
TRACKERS_TEXTS = ("description", "narrative", "body")
TRACKERS_TITLES = ("summary", "title", "short_description", "subject")
TRACKERS_IDS = ("id", "issue_key", "key", "number")
_CAUSE = re.compile(r"root_cause(?!_(?:category|code|type))|(?<![a-z])rca(?![a-z])")
_COMMENTS = re.compile(r"(?:additional_)?comments?(?:_body|_and_work_notes)?|work_notes")


class Cells(NamedTuple):
    id: str
    title: str
    texts: tuple[tuple[str, str], ...]
    """Each text that isn't empty, after its column's heading."""
    event_a: str
    event_b: str
    causal: str
    others: dict[str, str | list[str]]

    @property
    def is_blank(self) -> bool:
        return not any((self.id, self.title, self.texts, self.event_a, self.event_b, self.causal))


class Columns:
    """A `text` is kept as it is. A tracker's ticket is put together from fields with markup."""

    def __init__(self, header: Sequence[str], text_columns: Sequence[str]) -> None:
        self._names = [column_name(cell) for cell in header]
        self._headings = dict(zip(self._names, map(heading, header), strict=True))
        self._counts = Counter(self._names)
        named = list(dict.fromkeys(map(column_name, text_columns)))
        texts = self._named_texts(named) if named else self._default_texts()
        has_pairs = bool(self._first(PAIR_COLUMNS))
        if has_pairs and named[1:]:
            raise BadInput("its rows name pairs, so give only one --text-column")
        self.is_ticket = texts != ["text"] and not has_pairs
        self.is_jira = "issue_key" in self._counts
        self._id = self._first(["id"] if texts == ["text"] else TRACKERS_IDS)
        titles = [name for name in TRACKERS_TITLES if name in named[:-1] or not named]
        self._title = self._first(titles) if self.is_ticket else ""
        self._texts = [name for name in texts if name != self._title]
        for name in filter(None, ("text", self._id, *PAIR_COLUMNS)):
            if self._counts[name] > 1:
                raise BadInput(f"two columns are headed {name!r}; rename one")

    def read(self, row: Sequence[str]) -> Cells:
        given: dict[str, list[str]] = defaultdict(list)
        for name, cell in zip(self._names, row, strict=True):
            if name and (words := cell.replace("\xa0", " ").strip()):
                given[name].append(words)
        texts = tuple(
            (self._headings[name], text) for name in self._texts for text in given.pop(name, ())
        )
        id_, title, a, b, causal = (
            given.pop(name, [""])[0] for name in (self._id, self._title, *PAIR_COLUMNS)
        )
        others = {
            name: cells if self._counts[name] > 1 else cells[0]
            for name, cells in given.items()
            if not _COMMENTS.fullmatch(name)
        }
        return Cells(id_, title, texts, a, b, causal, others)

    def _named_texts(self, named: list[str]) -> list[str]:
        if missing := [name for name in named if name not in self._counts]:
            raise BadInput(f"no column is headed {missing[0]!r}; check --text-column")
        return named

    def _default_texts(self) -> list[str]:
        if "text" in self._names:
            return ["text"]
        if not (body := self._first(TRACKERS_TEXTS)):
            raise BadInput(NO_TEXT)
        return [body, *dict.fromkeys(filter(_CAUSE.search, self._names))]

    def _first(self, names: Sequence[str]) -> str:
        return next((name for name in names if name in self._names), "")


def read_table_of_texts(
    content: bytes, suffix: str, text_columns: Sequence[str]
) -> tuple[list[str], Rows]:
    """A `text` column outranks a tracker's, whose name may also label a note above the table."""
    if text_columns:
        return read_table(content, suffix, [column_name(name) for name in text_columns])
    for wanted in (["text"], TRACKERS_TEXTS):
        with suppress(NoHeader):
            return read_table(content, suffix, wanted)
    raise BadInput(NO_TEXT)
