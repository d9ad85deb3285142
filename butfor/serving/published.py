"""Reads a record on `documents`, which the command or any other system may have written."""

from codecs import BOM_UTF8
from collections.abc import Mapping

import orjson
from pydantic import ValidationError

from butfor_services.dataset_producer.inputs import read_object
from butfor_shared import topics
from butfor_shared.errors import BadInput, explain
from butfor_shared.ids import digest
from butfor_shared.messages import Document, Message, Sweep
from butfor_shared.messages.documents import Published
from butfor_shared.runtime.kafka.catalogue import Unreadable, read

OUR_FIELDS = {"schema_version", "kind", "sweep", "task", "position", "done"}


def read_published(key: bytes | None, value: bytes, published: Published) -> Message:
    """It passes the rules of a line of JSON Lines. With no id, it goes by its key or its text."""
    try:
        given = orjson.loads(value.removeprefix(BOM_UTF8))
    except orjson.JSONDecodeError as error:
        raise Unreadable(f"broken JSON at column {error.colno} ({error.msg})") from None
    fields = given if isinstance(given, Mapping) else {}
    has_sweep = isinstance(fields.get("sweep"), Mapping) and "methods" in fields["sweep"]
    if has_sweep and fields.keys() >= OUR_FIELDS and fields["kind"] == "document":
        return read(topics.DOCUMENTS, value)
    name = key.decode(errors="replace") if key else _name_by_text(fields)
    try:
        document = read_object(given, name).model_copy(update={"published": published})
        sweep = Sweep.model_validate(fields["sweep"]) if has_sweep else None
    except BadInput as error:
        raise Unreadable(
            "; ".join(error.problems[:5]), _stand_in(fields, name, published)
        ) from None
    except ValidationError as error:
        raise Unreadable(f"sweep: {'; '.join(explain(error)[:5])}", document) from None
    return document.model_copy(update={"sweep": sweep})


def _name_by_text(fields: Mapping[str, object]) -> str:
    content = {name: value for name, value in fields.items() if name.strip().lower() == "text"}
    return f"document-{digest(list(content.values()) or fields)[:12]}"


def _stand_in(fields: Mapping[str, object], name: str, published: Published) -> Document | None:
    """Enough of a refused document for its sender to be told, by a failed graph."""
    if not fields:
        return None
    return Document(
        id=str(fields.get("id") or name), text="", meta=fields.get("meta"), published=published
    )
