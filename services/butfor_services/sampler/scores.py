import re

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


def read_score(text: str, *, reasoned: bool, finished: bool) -> float | None:
    """The 0-100 score: the stated one, else one on a line of its own, else the only number."""
    text = VAGUE.sub("\0", SCALE.sub("", text))
    if reasoned and not finished:
        return None
    stated = STATED.findall(text)
    answers = [number for word, number in stated if word.lower() == "answer"]
    lines = text.splitlines() or [""]
    alone = [match[1] for line in (lines[0], lines[-1]) if (match := OWN_LINE.fullmatch(line))]
    everything = [*LOOSE.findall(text), *([""] if "\0" in text else [])] if finished else []
    numbers = answers[-1:] or alone or [number for _, number in stated] or everything
    if "" in numbers:
        return None
    values = {float(number.replace(",", "").replace("−", "-")) for number in numbers}
    return values.pop() if len(values) == 1 and 0 <= min(values) <= 100 else None
