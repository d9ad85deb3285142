"""Joins the hard-wrapped lines of plain text."""

import re
from itertools import pairwise

WRAP_WIDTHS = range(40, 121)
LONG_LINES = range(60, 121)
_ENTRY = re.compile(
    r"\s*(?:[-*+•◦▪●○■□☐☑☒|>=#]|```|~~|\{(?:code|noformat)|h\d\. |\[[ xX]\]"
    r"|\d{1,2}[.)]\s|\(?\w\)\s|\[?\d+[:/-]\d|[A-Z][\w ]{0,20}:\s)"
)
_HEADING = re.compile(r"#{1,6} |h\d\. |=.*=\s*$")


def unwrap(text: str) -> str:
    """A line break becomes a space, so that offsets still fit the user's text."""
    return "".join(map(_unwrap_paragraph, re.split(r"(\n\s*\n)", text.rstrip())))


def _unwrap_paragraph(paragraph: str) -> str:
    lines = paragraph.split("\n")
    width = max(len(line.rstrip()) for line in lines)
    joints = [" " if _runs_on(line, after, width) else "\n" for line, after in pairwise(lines)]
    return "".join(line + joint for line, joint in zip(lines, [*joints, ""], strict=True))


def _runs_on(line: str, after: str, width: int) -> bool:
    if not (line.strip() and after.strip()) or _HEADING.match(line) or _ENTRY.match(after):
        return False
    is_mid_sentence = line.rstrip()[-1].islower() and after.split()[0].rstrip(",.").isalpha()
    if is_mid_sentence and after.lstrip()[0].islower() and len(line) in LONG_LINES:
        return True
    return width in WRAP_WIDTHS and len(f"{line.rstrip()} {after.split()[0]}") > 0.85 * width
