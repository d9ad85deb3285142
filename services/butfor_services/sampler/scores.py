"""Reads a score from 0 to 100."""

import re

from butfor_shared.thinking import SECOND_THOUGHTS

NO_SINGLE_SCORE = "\0"
NUMBER = (
    r"(?<![\w.,])(?<![A-Za-z]-)([-−]?(?:\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?|\.\d+))(?![\w]|[.,]\d)"
)
SCALE = re.compile(
    r"\b0\s*%?\s*(?:-|–|to|and)\s*100\b\s*%?|(?:/\s*|\bout of (?:a possible )?)100\b"
    r"|\b100-point|\b(?:where|with|and) \d+ (?:is|means|being|indicates|represents|signifies)\b",
    re.I,
)
# A range, a fraction, a bound or another scale gives no single score.
VAGUE = re.compile(
    r"(?<![\d.])\d+(?:\.\d+)?\s*%?\s*(?:[-–/]|to|or|out of|in)\s*\d+(?:\.\d+)?"
    r"|(?:[<>≤≥]|\b(?:less than|more than|under|over|above|below|at least|at most|not))\s*\d+"
    r"|\bbetween \d+%? and \d+",
    re.I,
)
STATED = re.compile(
    r"""(?:\b(answer|score|rating|estimate|effectiveness|likelihood|probability|chance)["']?"""
    r"""(?:\s+(?:is|of|as|at|would\ be)\s*:?|\s*[:=])"""
    r"""|\b(?:say|rate\ (?:it|this)|give\ (?:it|this))(?:\ (?:as|at))?)"""
    rf"""(?:\ (?:an?|about|around|roughly|approximately))*[\s"'(\[~]*(?:{NUMBER}|\0)""",
    re.I,
)
OWN_LINE = re.compile(rf"""[ \t"'(\[]*{NUMBER}\s?%?["')\].\s]*""")
# Before most words, a number counts something: "2 testimonies".
LOOSE = re.compile(
    rf"{NUMBER}(?! +(?!(?:percent|points?|because|since|as|is|seems|would|based|given)\b)[a-z])",
    re.I,
)
LAST_NUMBER = re.compile(rf"""(?:^|[^\w\s]\s*){NUMBER}\s?%?["')\].\s]*\Z""", re.M)


def read_score(text: str, *, finished: bool) -> float | None:
    """The stated score, else one on a line of its own, else the only number.

    Nothing counts that the reply goes on to take back, or that differs from a number it ends on.
    """
    text = VAGUE.sub(NO_SINGLE_SCORE, SCALE.sub("", text))
    text = SECOND_THOUGHTS.split(text)[-1].strip()
    numbers = _stated_answer(text) or _on_own_line(text) or _stated(text)
    if finished:
        numbers = numbers or _all_numbers(text)
        if numbers and (last := LAST_NUMBER.search(text)) and not _is_labelled(text, last):
            numbers.append(last[1])
    if "" in numbers:
        return None
    values = {float(number.replace(",", "").replace("−", "-")) for number in numbers}
    if len(values) != 1:
        return None
    score = values.pop()
    return score if 0 <= score <= 100 else None


def _stated_answer(text: str) -> list[str]:
    return [number for word, number in STATED.findall(text) if word.lower() == "answer"][-1:]


def _stated(text: str) -> list[str]:
    return [number for _, number in STATED.findall(text)]


def _on_own_line(text: str) -> list[str]:
    lines = text.splitlines() or [""]
    return [match[1] for line in (lines[0], lines[-1]) if (match := OWN_LINE.fullmatch(line))]


def _all_numbers(text: str) -> list[str]:
    """A range or a bound is given as an empty string."""
    numbers: list[str] = LOOSE.findall(text)
    return [*numbers, ""] if NO_SINGLE_SCORE in text else numbers


def _is_labelled(text: str, number: re.Match[str]) -> bool:
    """Whether it is some other quantity, as in "Confidence: 90" or "(20%)"."""
    return text[number.start()] in ":=(,"
