"""Joins the hard-wrapped lines of plain text."""

import re
from itertools import pairwise

WRAP_WIDTHS = range(40, 121)
_ENTRY = re.compile(r"\s*(?:[-*+•|>=#]|\d{1,2}[.)]\s|\(?\w\)\s|\[?\d+[:/-]\d|[A-Z][\w ]{0,20}:\s)")


def unwrap(text: str) -> str:
    """A line break becomes a space, so that offsets still fit the user's text."""
    return "".join(map(_unwrap_paragraph, re.split(r"(\n\s*\n)", text.rstrip())))


def _unwrap_paragraph(paragraph: str) -> str:
    lines = paragraph.split("\n")
    width = max(len(line.rstrip()) for line in lines)
    joints = [" " if _runs_on(line, after, width) else "\n" for line, after in pairwise(lines)]
    return "".join(line + joint for line, joint in zip(lines, [*joints, ""], strict=True))


def _runs_on(line: str, after: str, width: int) -> bool:
    if not (line.strip() and after.strip()) or width not in WRAP_WIDTHS or _ENTRY.match(after):
        return False
    return len(f"{line.rstrip()} {after.split()[0]}") > 0.85 * width
