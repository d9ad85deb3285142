"""Topic names, without the prefix that the Kafka transport adds."""

import re
from functools import lru_cache

from butfor_shared.ids import digest

DOCUMENTS = "documents"
SUMMARIES = "summaries"
ITEMS = "items"
EVIDENCE = "evidence"
VERDICTS = "verdicts"
FINDINGS = "findings"
GRAPHS = "graphs"
ASSESSMENTS = "assessments"
PROGRESS = "progress"
TEXTS = "texts"
CONTROL = "control"
DEAD_LETTERS = "dead-letters"


def prompts(arm: str) -> str:
    return f"prompts.{arm}"


def replies(arm: str) -> str:
    return f"replies.{arm}"


def requests(model: str) -> str:
    return f"requests.{slug(model)}"


def waiting(model: str) -> str:
    return f"waiting.{slug(model)}"


@lru_cache(maxsize=1024)
def slug(model: str) -> str:
    """The digest keeps apart names that differ only in characters that Kafka forbids."""
    readable = re.sub(r"[^a-z0-9]+", "-", model.lower())[-80:].strip("-")
    return f"{readable}-{digest(model)[:6]}"
