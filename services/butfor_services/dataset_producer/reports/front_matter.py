"""The fields that stand above a Markdown report, in YAML or TOML."""

import re
import tomllib
from typing import Any

import yaml

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+) *\n((?:#.*\n)*[\w -]+[:=](?s:.*?))\n\1 *(?:\n|\Z)")
_FIELD = re.compile(r"([\w -]{1,40}): +(.*)")
LONGEST_FRONT_MATTER = 20_000


def split(source: str) -> tuple[dict[str, Any], str]:
    """The fields, and the rest. Prose between two rules is no front matter, and stays."""
    found = _FRONT_MATTER.match(source)
    if not found or len(found[2]) > LONGEST_FRONT_MATTER:
        return {}, source
    fields = _parse(found[2], is_toml=found[1] == "+++")
    return (fields, source[found.end() :]) if fields else ({}, source)


def _parse(source: str, is_toml: bool) -> dict[str, Any]:
    try:
        # The base loader leaves values as they were typed: NO is Norway, and 1.10 a version.
        fields = tomllib.loads(source) if is_toml else yaml.load(source, yaml.BaseLoader)
    except (tomllib.TOMLDecodeError, yaml.YAMLError, RecursionError):
        # People write `title: Outage: DNS`, which YAML forbids.
        lines = [_FIELD.fullmatch(line) for line in source.split("\n") if line.strip()]
        return {line[1]: line[2] for line in lines if line} if all(lines) else {}
    return fields if isinstance(fields, dict) else {}
