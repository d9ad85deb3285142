"""Reads a yes or a no."""

import re

from butfor_services.sampler.declining import is_hedge, is_refusal
from butfor_shared.thinking import SECOND_THOUGHTS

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
    rf"""[\s"'“‘]{{0,4}}{WORD}(?P<more>,[^\n.?]*)?["'”’.!\s]*\Z""",
    re.I | re.M,
)
# Whatever ends a thought, the answer follows it: after a sign that prose doesn't use, with no
# space at all, or as the last word.
AFTER_DELIMITER = re.compile(
    rf"""(?:[^\w\s.,;:!?…'"“”‘’()/–—-]\s*|---\s*|\w[.?!…]{{1,4}}|[a-z](?=(?-i:[YN]))){WORD}{ALONE}"""
    r"""|(?-i:(?<![.!?\n"'“‘] )\b(Yes|No))[.!\s]*\Z""",
    re.I,
)
SENTENCE_OPENING = re.compile(rf"(?:^|[.!?…:]\s+){WORD}{ALONE}", re.I | re.M)
BUT = re.compile(r"\b(?:but|however|yet|though|although)\b", re.I)
BOTH = re.compile(
    r"""\b(?:yes["']?,?\s*(?:or|and|/)\s*["']?no|no["']?,?\s*(?:or|and|/)\s*["']?yes"""
    r"""|true\s*(?:or|/)\s*false|yes,? if\b.{1,200}\bno,? if)\b""",
    re.I,
)
SUPPOSED = re.compile(
    r"(?:\b(?:if|whether|unless|not sure|at first|initially)|n[o'’]t think)\b[^.\n]*$", re.I
)
FINAL = re.compile(r"\bfinal (?:answer|verdict)", re.I)


def read_yes_no(text: str, *, reasoned: bool, finished: bool) -> float | None:
    """1 for yes, 0 for no, from the last word on the matter. Answers that conflict give None."""
    *taken_back, text = SECOND_THOUGHTS.split(BOTH.sub("either", text))
    if taken_back:
        text = text.lstrip(" ,.!:…—–-")
    stated = [match for match in STATED.finditer(text) if not _is_supposed(text, match)]
    if stated:
        found = _around_stated(text, stated, last_wins=reasoned or bool(FINAL.search(text)))
    elif is_hedge(text[:80]) or is_refusal(text):
        return None
    else:
        found = _unstated(text, finished)
    return found.pop() if len(found) == 1 else None


def _around_stated(text: str, stated: list[re.Match[str]], *, last_wins: bool) -> set[float]:
    """A stated answer outranks a later sentence that merely opens with the other word."""
    found = _values(stated[-1]) if last_wins else _values(OPENING.match(text), *stated)
    rest = text[stated[-1].end() :]
    found |= _values(*AFTER_DELIMITER.finditer(rest))
    if (closing := CLOSING.search(rest[-400:])) and not closing["more"]:
        found |= _values(closing)
    if but := BUT.search(rest):
        turn = rest[but.start() :]
        found |= _values(*SENTENCE_OPENING.finditer(turn), CLOSING.search(turn[-400:]))
    return found


def _unstated(text: str, finished: bool) -> set[float]:
    closing = CLOSING.search(text[-400:]) if finished else None
    found = _values(OPENING.match(text), closing)
    # These are too loose to give an answer, but they can put one in doubt.
    if found:
        found |= _values(*AFTER_DELIMITER.finditer(text))
        if but := BUT.search(text):
            found |= _values(*SENTENCE_OPENING.finditer(text, but.end()))
    return found


def _is_supposed(text: str, stated: re.Match[str]) -> bool:
    return bool(SUPPOSED.search(text[max(0, stated.start() - 80) : stated.start()]))


def _values(*matches: re.Match[str] | None) -> set[float]:
    words = (match[1] or match[2] for match in matches if match)
    return {float(word.lower() in {"yes", "true"}) for word in words}
