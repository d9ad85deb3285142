"""Tidies a statement's edges, and tells whether it can stand as a label."""

import re

from butfor_shared.sentences import Span

ZONE = r" ?(?:[AaPp][Mm]|UTC|GMT|[A-Z]{1,2}[SD]T)\b"
TIME = rf"(?:\d{{4}}-\d\d-\d\d[T ])?\d\d?:\d\d(?::\d\d)?Z?(?:{ZONE})*"
LEADING = re.compile(rf"(?:[\s•*|>,;:)\]=–-]|\.\s|\[?{TIME}(?![\w.]|\s+[a-z]))*")
TRAILING = " \t\n.,;:|–-("
POINTS_BACK = re.compile(r"(?:this|that|these|those|it|they|which|and|but|he|she)\b", re.IGNORECASE)
FEWEST_WORDS = 3


def trim(text: str, span: Span) -> Span:
    """Without a bullet or a timeline's time before it, or punctuation after it."""
    leading = LEADING.match(text, *span)
    start = leading.end() if leading else span[0]
    end = start + len(text[start : span[1]].rstrip(TRAILING))
    return (start, end) if start < end else span


def reads_alone(label: str) -> bool:
    return len(label.split()) >= FEWEST_WORDS and not POINTS_BACK.match(label)
