"""Reads summaries, each with its source, from a table, JSON Lines or JSON."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from butfor_services.dataset_producer import formats, jsonl
from butfor_services.dataset_producer.files import open_bytes, read_all
from butfor_services.dataset_producer.inputs import read_object
from butfor_services.dataset_producer.records import Reading
from butfor_services.dataset_producer.tables import TABLE_SUFFIXES, column_name, read_table
from butfor_shared.errors import BadInput
from butfor_shared.messages import Text
from butfor_shared.messages.documents import LONGEST_TEXT

COLUMNS = ("source", "summary", "id")


class Summary(NamedTuple):
    id: str
    source: Text
    """With the summary's id, and blocks."""
    summary: str


def read_summaries(path: Path) -> list[Summary]:
    """Raises one BadInput with every problem. A dash is standard input."""
    summaries: dict[str, Summary] = {}
    problems: list[str] = []
    try:
        for count, (place, given) in enumerate(_entries(path), start=1):
            try:
                summary = to_summary(given, f"{path.name}#{count}")
                if summaries.setdefault(summary.id, summary) is not summary:
                    raise BadInput(f"duplicate id {summary.id!r}; give each its own")
            except BadInput as error:
                problems += [f"{place}: {problem}" for problem in error.problems]
    except OSError as error:
        problems.append(f"{path}: can't be read: {error.strerror}")
    except BadInput as error:
        problems += [f"{path}: {problem}" for problem in error.problems]
    if problems or not summaries:
        raise BadInput(*problems or [f"{path}: it holds no summaries"])
    return list(summaries.values())


def to_summary(given: object, default_id: str) -> Summary:
    """From one object or row."""
    if isinstance(given, BadInput):
        raise given
    if not isinstance(given, Mapping):
        raise BadInput('expected an object with a "source" and a "summary"')
    fields = {column_name(str(name)): value for name, value in given.items()}
    for name in ("source", "summary"):
        if not isinstance(fields.get(name), str) or not fields[name].strip():
            raise BadInput(f"its {name} is missing or empty; give its text")
        if len(fields[name]) > LONGEST_TEXT:
            raise BadInput(f"its {name} has over {LONGEST_TEXT:,} characters; split it")
    name = default_id if fields.get("id") in (None, "") else fields["id"]
    source = read_object({"id": name, "text": fields["source"]}, default_id)
    return Summary(source.id, source, fields["summary"])


def _entries(path: Path) -> Iterator[tuple[str, object]]:
    with open_bytes(path) as file:
        suffix = formats.format_of(path, file, Reading())
        if suffix in formats.LINES:
            yield from ((place, one) for place, _, one in jsonl.read_lines(file, str(path), ""))
        elif suffix == ".json":
            entries = jsonl.read_json(read_all(file), str(path), "")
            yield from ((place, one) for place, _, one in entries)
        else:
            suffix = suffix if suffix in TABLE_SUFFIXES else ".csv"
            header, rows = read_table(read_all(file), suffix, ["summary"])
            names = [column_name(cell) for cell in header]
            if "source" not in names:
                raise BadInput("no column is headed 'source'; name one so in the first row")
            if twice := [name for name in COLUMNS if names.count(name) > 1]:
                raise BadInput(f"two columns are headed {twice[0]!r}; rename one")
            for number, row in rows:
                cells = dict(zip(names, map(str.strip, row), strict=True))
                yield f"{path}: row {number}", cells
