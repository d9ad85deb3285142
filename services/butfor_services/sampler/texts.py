"""Reads a headline, or a JSON object, from among whatever else a model wrote."""

import json
import re

from butfor_shared.thinking import SECOND_THOUGHTS

HEADLINE = re.compile(r"""headline["']?\s*:\s*(\S.*)""", re.I)
PREAMBLE = re.compile(r"(?:sure|certainly|okay|here(?: is| are|['’]s))\b.*(?:headline|:$)", re.I)
DELIBERATION = re.compile(
    r"\b(?:the user|let me|let['’]s (?:see|think)|(?:I|we) (?:need|have|want) to (?:write|come up"
    r"|craft|produce|create|think))\b",
    re.I,
)
OBJECT_STARTS = re.compile(r'\{\s*"')

# Models put real line breaks inside strings.
_decoder = json.JSONDecoder(strict=False)


def read_headline(text: str, truncated: bool) -> str | None:
    """The first line that is more than a preamble, unless it is part of a deliberation."""
    lines = [line for line in text.replace("*", "").splitlines() if line.strip()]
    if lines and DELIBERATION.search(lines[0]):
        return None
    if len(lines) > 1 and SECOND_THOUGHTS.search("\n".join(lines[1:])):
        return None
    for line in lines[:-1] if truncated else lines:
        labelled = HEADLINE.search(line)
        if not labelled and (line.startswith("```") or PREAMBLE.match(line.strip())):
            continue
        # A headline has no full stop, and the first line of a thought has.
        if truncated and line.rstrip().endswith((".", "?")):
            return None
        headline = (labelled[1] if labelled else line).strip(' \t#{}"“”,')
        if headline and headline.lower() != "headline:":
            return headline
    return None


def read_object(reply: str, visible: str) -> str | None:
    """The object that a reply ends on, or else the last in its visible part, as compact JSON."""
    found = _last_object(reply, at_end=True) if visible else None
    if found is None:
        found = _last_object(visible, at_end=False)
    if found is None:
        return None
    compact = json.dumps(found, ensure_ascii=False, separators=(",", ":"))
    # JSON can spell half of a surrogate pair, which no message could carry.
    return compact.encode(errors="replace").decode()


def _last_object(text: str, *, at_end: bool) -> object:
    found, end = None, 0
    while start := OBJECT_STARTS.search(text, end):
        try:
            found, end = _decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            # What follows may be a part of the broken object, and must not pass for the whole.
            return None
    return None if at_end and text[end:].strip("` \t\r\n") else found
