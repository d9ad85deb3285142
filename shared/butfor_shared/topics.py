"""Topic names, without the prefix that the Kafka transport adds."""

import re
from functools import lru_cache

from butfor_shared.ids import digest

DOCUMENTS = "documents"
ITEMS = "items"
EVIDENCE = "evidence"
VERDICTS = "verdicts"
PROGRESS = "progress"


def prompts(arm: str) -> str:
    return f"prompts.{arm}"


def replies(arm: str) -> str:
    return f"replies.{arm}"


@lru_cache(maxsize=1024)
def requests(model: str) -> str:
    """The digest keeps apart names that differ only in characters that Kafka forbids."""
    readable = re.sub(r"[^a-z0-9]+", "-", model.lower())[-80:].strip("-")
    return f"requests.{readable}-{digest(model)[:6]}"
