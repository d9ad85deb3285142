"""For tests that put a question straight to a gateway."""

import orjson

from butfor_shared.messages import Ask

ASK = Ask(
    sweep="s", attempt=0, item="i", variant="default", question="direct", arm="factual",
    form="yes-no", reasoned=False, samples=1, temperature=0, exact=False, seed=0, max_tokens=None,
)  # fmt: skip
SCHEMA = {
    "type": "object",
    "properties": {"cause": {"type": "string"}},
    "required": ["cause"],
    "additionalProperties": False,
}
SCHEMA_TEXT = orjson.dumps(SCHEMA).decode()
