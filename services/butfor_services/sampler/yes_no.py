import re

WORD = r"(yes|no|true|false)"
# "No" must stand alone: "no evidence" and "no doubt" are not answers.
ALONE = r"""(?=["'”’)\]}]*[ \t]*(?:$|[\n.,;:!(–—}]|-\s|(?:because|since|as|it|there|the|they)\b))"""
OPENING = re.compile(
    rf"""[\s"'“‘(\[>-]*(?:A:\s*|(?:based on|according to|from) [^,.]{{1,60}}, )?{WORD}{ALONE}""",
    re.I,
)
STATED = re.compile(
    r"""(?:\b(?:answer|verdict|conclusion|response|causal)"""
    r"""["']?(?:\s+(?:is|would\ be)\s*:?|\s*[:=])"""
    rf"""|\bI(?:['’]d|\ would)?\ (?:say|answer):?)[\s"'“‘(\[]*{WORD}{ALONE}""",
    re.I,
)
CLOSING = re.compile(
    r"""(?:^|[.!?]\s|\b(?:so|therefore|thus|hence|overall|in\ short|in\ conclusion)[,:]?\ )"""
    rf"""[\s"'“‘]{{0,4}}{WORD}(?:,[^\n.?]*)?["'”’.!\s]*\Z""",
    re.I | re.M,
)
BOTH = re.compile(
    r"""\b(?:yes["']?,?\s*(?:or|and|/)\s*["']?no|no["']?,?\s*(?:or|and|/)\s*["']?yes"""
    r"""|true\s*(?:or|/)\s*false|yes,? if\b.{1,200}\bno,? if)\b""",
    re.I,
)
DOUBT = re.compile(
    r"\b(?:(?:cannot|can['’]t|can not|impossible to|unable to) (?:tell|say|know|determine)"
    r"|it depends)\b",
    re.I,
)
SUPPOSED = re.compile(r"(?:\b(?:if|whether|unless|not sure)|n[o'’]t think)\b[^.\n]*$", re.I)


def read_yes_no(text: str, *, reasoned: bool, finished: bool) -> float | None:
    """1 for yes, 0 for no. A stated answer outranks one that merely opens or closes the reply."""
    text = BOTH.sub("either", text)
    stated = [
        _value(match[1])
        for match in STATED.finditer(text)
        if not SUPPOSED.search(text[max(0, match.start() - 80) : match.start()])
    ]
    if reasoned and not finished:
        return None
    if reasoned and stated:
        return stated[-1]
    opening = OPENING.match(text)
    closing = CLOSING.search(text[-400:]) if finished else None
    found = {*stated, *(_value(match[1]) for match in (opening, closing) if match)}
    if stated and re.search(r"\bfinal (?:answer|verdict)", text, re.I):
        return stated[-1]
    if len(found) != 1 or (not stated and DOUBT.search(text[:80])):
        return None
    return found.pop()


def _value(word: str) -> float:
    return float(word.lower() in {"yes", "true"})
