"""What each column of a table is for, and each row as the cells that matter."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from butfor_services.dataset_producer.tables import column_name
from butfor_shared.errors import BadInput

PAIR_COLUMNS = ("event_a", "event_b", "causal")
# As Jira, GitHub, Azure DevOps, ServiceNow and their like name them.
TRACKERS_TEXTS = ("description", "narrative", "body")
TRACKERS_TITLES = ("summary", "title", "short_description", "subject")
TRACKERS_IDS = ("id", "issue_key", "key", "number")
_CAUSE = re.compile(r"root_cause(?!_(?:category|code|type))|(?<![a-z])rca(?![a-z])")
_COMMENTS = re.compile(r"(?:additional_)?comments?(?:_body|_and_work_notes)?|work_notes")
_CUSTOM_FIELD = re.compile(r"custom field \((.+)\)", re.IGNORECASE)


class Cells(NamedTuple):
    id: str
    title: str
    texts: tuple[tuple[str, str], ...]
    """Each text that isn't empty, after its column's heading."""
    event_a: str
    event_b: str
    causal: str
    others: dict[str, str | list[str]]


class Columns:
    def __init__(self, header: Sequence[str], text_columns: Sequence[str]) -> None:
        self._headings = [_CUSTOM_FIELD.sub(r"\1", cell.strip()) for cell in header]
        self._names = [column_name(heading) for heading in self._headings]
        named = [column_name(_CUSTOM_FIELD.sub(r"\1", name)) for name in text_columns]
        if missing := [name for name in named if name not in self._names]:
            raise BadInput(f"no column is headed {missing[0]!r}; check --text-column")
        self._texts = list(dict.fromkeys(named)) or self._default_texts()
        self.is_ticket = self._texts != ["text"] and "causal" not in self._names
        self.is_ticket &= "event_a" not in self._names
        """Whether the text is put together from fields with markup, not kept as it is."""
        self.is_jira = "issue_key" in self._names
        if len(self._texts) > 1 and not self.is_ticket:
            raise BadInput("its rows name pairs, so give only one --text-column")
        self._id = self._first(TRACKERS_IDS if self._texts != ["text"] else ["id"])
        self._title = self._first([t for t in TRACKERS_TITLES if not named or t in named[:-1]])
        if not self.is_ticket:
            self._title = ""
        self._texts = [name for name in self._texts if name != self._title]
        counts = Counter(self._names)
        if twice := [
            name for name in ("text", self._id, *PAIR_COLUMNS) if name and counts[name] > 1
        ]:
            raise BadInput(f"two columns are headed {twice[0]!r}; rename one")

    def read(self, row: Sequence[str]) -> Cells:
        given: dict[str, list[str]] = defaultdict(list)
        for name, cell in zip(self._names, row, strict=True):
            if name and (words := cell.replace("\xa0", " ").strip()):
                given[name].append(words)
        texts = tuple(
            (self._headings[self._names.index(name)], text)
            for name in self._texts
            for text in given.pop(name, ())
        )
        id_, title, a, b, causal = (
            given.pop(name, [""])[0] for name in (self._id, self._title, *PAIR_COLUMNS)
        )
        others = {
            name: cells if self._names.count(name) > 1 else cells[0]
            for name, cells in given.items()
            if not _COMMENTS.fullmatch(name)
        }
        return Cells(id_, title, texts, a, b, causal, others)

    def _default_texts(self) -> list[str]:
        if "text" in self._names:
            return ["text"]
        if not (body := self._first(TRACKERS_TEXTS)):
            raise BadInput("no column is headed 'text'; name one so, or give --text-column")
        return [body, *dict.fromkeys(filter(_CAUSE.search, self._names))]

    def _first(self, names: Sequence[str]) -> str:
        return next((name for name in names if name in self._names), "")


def wanted(text_columns: Sequence[str]) -> list[str]:
    """The names by which to know the header's row."""
    return [column_name(name) for name in text_columns] or ["text", *TRACKERS_TEXTS]
