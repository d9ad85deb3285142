"""A document's fields, before they are checked."""

from collections.abc import Mapping
from typing import Any

from butfor_services.dataset_producer import marks, maven
from butfor_shared.errors import BadInput
from butfor_shared.messages.documents import LONGEST_TEXT

Fields = Mapping[str, Any] | BadInput
"""A document's fields; or, in their place, why it can't be read."""
Record = tuple[str, Fields]
"""Where a document was found, and its fields."""


def from_text(marked: str, name: str) -> dict[str, Any]:
    text, spans = marks.unmark(marked)
    return {"id": name, "text": text, "events": marks.as_events(spans) or None}


def from_object(given: object, default_id: str) -> Fields:
    """A JSON object, or a mapping from Python."""
    if not isinstance(given, Mapping):
        return BadInput('expected an object with an "id" and a "text"')
    fields = {str(name).strip().lower(): value for name, value in given.items()}
    text = fields.get("text")
    if text is None and "tokens" in fields:
        return maven.read_document(fields)
    if isinstance(text, str) and "events" not in fields and len(text) <= 2 * LONGEST_TEXT:
        return fields | from_text(text, fields.get("id", default_id))
    return {"id": default_id} | fields
