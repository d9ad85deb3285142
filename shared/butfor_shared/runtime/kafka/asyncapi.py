"""The contract for other systems, as AsyncAPI 3, generated from the message models."""

from typing import Any

from pydantic.json_schema import models_json_schema

from butfor_shared import topics
from butfor_shared.messages import SCHEMA_VERSION
from butfor_shared.runtime.kafka.catalogue import TOPICS

PUBLIC = {
    topics.DOCUMENTS: "receive",
    topics.GRAPHS: "send",
    topics.VERDICTS: "send",
    topics.ASSESSMENTS: "send",
    topics.PROGRESS: "send",
}


def contract(prefix: str) -> dict[str, Any]:
    models = [model for name in PUBLIC for model in TOPICS[name].messages]
    _, schemas = models_json_schema(
        [(model, "validation") for model in models], ref_template="#/components/schemas/{model}"
    )
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "butfor", "version": str(SCHEMA_VERSION)},
        "defaultContentType": "application/json",
        "channels": {
            name: {
                "address": prefix + name,
                "messages": {
                    model.__name__: {"payload": {"$ref": f"#/components/schemas/{model.__name__}"}}
                    for model in TOPICS[name].messages
                },
            }
            for name in PUBLIC
        },
        "operations": {
            f"{action}-{name}": {"action": action, "channel": {"$ref": f"#/channels/{name}"}}
            for name, action in PUBLIC.items()
        },
        "components": {"schemas": schemas["$defs"]},
    }
