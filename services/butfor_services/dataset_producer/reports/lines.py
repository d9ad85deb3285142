"""The one form that every format's lines end up in."""

import re
from collections.abc import Iterable

CELL_BORDER = " | "
BULLET = re.compile(r"(?:[•◦▪●○■‣☐☑☒\uf0a7\uf0b7]|\[[ xX]\](?=\s))\s*(?:\| )?")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")


def join_lines(lines: Iterable[str]) -> str:
    """A blank line between them keeps each from being read as the rest of the one before."""
    spaced = (" ".join(_INVISIBLE.sub("", line).split()) for line in lines)
    bare = (line[bullet.end() :] if (bullet := BULLET.match(line)) else line for line in spaced)
    return "\n\n".join(filter(None, bare))
