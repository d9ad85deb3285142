"""A document's fields, before they are checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from butfor_services.dataset_producer import marks, maven
from butfor_services.dataset_producer.reports.layout import find_blocks
from butfor_services.dataset_producer.reports.lines import Report
from butfor_shared.errors import BadInput
from butfor_shared.messages.documents import LONGEST_TEXT

MADE_UP = "Made up"
"""A key that no user's field can have, since theirs are put in lower case."""

Fields = Mapping[str, Any] | BadInput
"""A document's fields; or, in their place, why it can't be read."""
Record = tuple[str, Fields]
"""Where a document was found, and its fields."""


@dataclass(frozen=True)
class Reading:
    """What the user has said about how to read the input."""

    marks: bool = False
    text_columns: tuple[str, ...] = ()
    slices: bool = False


def identity(given: object, default_id: str) -> dict[str, Any]:
    """The id, and whether it had to be made up."""
    return {"id": default_id, MADE_UP: True} if given in (None, "") else {"id": given}


def from_report(report: Report, reading: Reading) -> dict[str, Any]:
    """Given events need neither blocks nor meta, which would change their document's id."""
    text, spans = marks.unmark(report.text) if reading.marks else (report.text, [])
    fields = {"text": text.replace(marks.LITERAL, "<")}
    if spans:
        return fields | {"events": marks.as_events(spans)}
    return fields | {"blocks": report.blocks, "meta": report.meta}


def from_object(given: object, default_id: str, reading: Reading) -> Fields:
    """A JSON object, or a mapping from Python."""
    if isinstance(given, BadInput):
        return given
    if not isinstance(given, Mapping):
        return BadInput('expected an object with an "id" and a "text"')
    fields: dict[str, Any] = {str(name).strip().lower(): value for name, value in given.items()}
    text = fields.get("text")
    if text is None and "tokens" in fields:
        return maven.read_document(fields)
    fields = identity(fields.get("id"), default_id) | fields
    if not isinstance(text, str) or len(text) > 2 * LONGEST_TEXT:
        return fields
    if reading.marks and "events" not in fields:
        fields["text"], spans = marks.unmark(text)
        fields["events"] = marks.as_events(spans) or None
    if fields.get("events") is None and "blocks" not in fields:
        fields["blocks"] = find_blocks(text)
    return fields
