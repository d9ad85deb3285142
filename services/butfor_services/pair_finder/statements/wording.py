"""Tidies a statement's edges, and tells whether it can stand as a label."""

import re

from butfor_shared.sentences import Span

ZONE = r" ?(?:[AaPp][Mm]|UTC|GMT|[A-Z]{1,2}[SD]T)\b"
TIME = rf"(?:\d{{4}}-\d\d-\d\d[T ])?\d\d?:\d\d(?::\d\d)?Z?(?:{ZONE})*"
STAMP = rf"\[?{TIME}(?![\w.]|\s+[a-z])|\[\d{{4}}-\d\d-\d\d\]"
OPENER = (
    r"(?i:(?:however|unfortunately|therefore|additionally|also|finally|ultimately|consequently"
    r"|as a result|in this case|in addition),|root cause:)"
)
"""It ties a sentence to the one before, which a label doesn't have."""
LEADING = re.compile(rf"(?:[\s•*|>,;:)\]=–-]|\.\s|{STAMP}|{OPENER})*")
TRAILING = " \t\n.,;:|–-("
OPEN_BRACKET = re.compile(r"\s*\([^()]*$")
POINTS_BACK = re.compile(r"(?:this|that|these|those|it|they|which|and|but|he|she)\b", re.IGNORECASE)
BARE_PRONOUN = re.compile(
    r"(?:it|they|which|he|she)\b"
    r"|(?:this|that)(?:,| (?:\w+ly |then |also )?(?:\w+ed|is|was|has|had|made|left|meant|in)\b)",
    re.IGNORECASE,
)
NO_SUBJECT = re.compile(r"(?:is|are|was|were|has|have|had|to|and|but)\b", re.IGNORECASE)
CUT_SHORT = re.compile(r"\s(?:of|to|by|from|via|with|the|an?|and|or)$")
CAUSATIVE = re.compile(r"\b(?:caus|forc|allow|prompt|led|lead)\w*\s+$", re.IGNORECASE)
GOES_ON = re.compile(r"\b(?:and|then|thus|thereby|therefore|this|after)\s+$", re.IGNORECASE)
VERB_FIRST = re.compile(r"\w{2,}(?:ed|ing)\s", re.IGNORECASE)
INFINITIVE = re.compile(r"\sto\s", re.IGNORECASE)
SUBORDINATOR = re.compile(r"\b(?:Because|Since|When|After|While|Although|As|Once|Due to)\s+$")
HEDGE = re.compile(
    r"\b(?:suspect(?:s|ed)?|speculat\w+|presum\w+|tentatively|perhaps|seem(?:s|ed)? to|thought to"
    r"|(?:may|might|could) have|(?:may|might) be|(?:potential|possible) (?:root )?cause)\b",
    re.IGNORECASE,
)
"""Not "probably" or "likely", which investigators mostly say of a cause that they stand by."""
FOLLOWS_ON = re.compile(
    r"(?:as a (?:result|consequence)(?! of)|consequently|this (?:caused|led|resulted|meant))\b",
    re.IGNORECASE,
)
LOOK_BACK = 20
"""In characters."""
FEWEST_WORDS = 3


def trim(text: str, span: Span) -> Span:
    """Without a bullet, a time or a connective before it, or a stop or half an aside after it."""
    leading = LEADING.match(text, *span)
    start = leading.end() if leading else span[0]
    end = start + len(OPEN_BRACKET.sub("", text[start : span[1]]).rstrip(TRAILING))
    return (start, end) if start < end else span


def reads_alone(text: str, span: Span) -> bool:
    """Not "the disk to fill" after "caused", nor "it filled, we fell over" after "Because"."""
    start, end = trim(text, span)
    before, label = text[max(0, start - LOOK_BACK) : start], text[start:end]
    faults = (
        len(label.split()) < FEWEST_WORDS,
        label.count(")") > label.count("("),
        BARE_PRONOUN.match(label),
        NO_SUBJECT.match(label),
        CUT_SHORT.search(label),
        CAUSATIVE.search(before) and INFINITIVE.search(label),
        GOES_ON.search(before) and VERB_FIRST.match(label),
        SUBORDINATOR.search(before) and ", " in label,
    )
    return not any(faults)
