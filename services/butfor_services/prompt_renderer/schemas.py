"""The JSON Schemas of the replies that are objects, in the strict form that all providers take."""

import json
from collections.abc import Sequence
from typing import Any, get_args

from butfor_shared.messages import Role

Schema = dict[str, Any]
TEXT, NUMBER, FLAG = {"type": "string"}, {"type": "integer"}, {"type": "boolean"}


def _object(**fields: Schema) -> Schema:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def _list(of: Schema) -> Schema:
    return {"type": "array", "items": of}


def _one_of(names: Sequence[str]) -> Schema:
    return {"type": "string", "enum": list(names)}


BACKUPS = json.dumps(_object(backups=_list(TEXT)))


def graph(categories: Sequence[str]) -> str:
    role = _one_of([*get_args(Role), "backup"])
    event = _object(
        id=NUMBER, role=role, quote=TEXT, label=TEXT, suspected=FLAG, causes_each_enough=FLAG
    )
    link = _object(cause=NUMBER, effect=NUMBER, quote=TEXT)
    events, links = _list(event), _list(link)
    return json.dumps(_object(events=events, links=links, category=_one_of(categories)))
