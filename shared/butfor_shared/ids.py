"""Ids derived from content, so that a replay gives the same id."""

from hashlib import sha256

import orjson


def digest(*parts: object) -> str:
    return sha256(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS)).hexdigest()[:24]
