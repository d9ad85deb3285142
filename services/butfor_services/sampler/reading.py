"""Reads a model's answer out of its reply. What is ambiguous is unreadable, and gives None."""

import re
from functools import lru_cache

from butfor_shared.messages import Form, Sample

THOUGHT_ENDS = re.compile(r"</(?:think|thinking|reasoning)>", re.I)
THOUGHT_STARTS = re.compile(r"<(?:think|thinking|reasoning)>", re.I)
TAGGED = re.compile(r"<answer>|\\boxed\{", re.I)
MARKUP = re.compile(r"```\w*|</answer>|\\text\{|[*`#$\\]|(?<![^\W_])_+|_+(?![^\W_])", re.I)
HEADLINE = re.compile(r"""headline["']?\s*:\s*(\S.*)""", re.I)
PREAMBLE = re.compile(r"(?:sure|certainly|okay|here(?: is| are|['’]s))\b.*(?:headline|:$)", re.I)
LONGEST = 20_000


def read_sample(sample: Sample, form: Form, reasoned: bool) -> float | str | None:
    return _read(sample.text, sample.truncated, form, reasoned)


@lru_cache(maxsize=256)
def _read(reply: str, truncated: bool, form: Form, reasoned: bool) -> float | str | None:
    """Cached, since most replies are one of a few words."""
    # Imported late, so that the first call doesn't wait for their patterns to compile.
    from butfor_services.sampler.scores import read_score
    from butfor_services.sampler.yes_no import read_yes_no

    text = visible(reply)
    if form == "text":
        return read_headline(text, truncated)
    if len(text) > LONGEST:
        text = f"{text[: LONGEST // 2]}\n{text[-LONGEST // 2 :]}"
    text = MARKUP.sub("", TAGGED.sub("\nAnswer: ", text)).strip()
    if truncated and form == "score":
        # Its last number may have lost a digit.
        text = re.sub(r"(?<!\w)\w+\.?$", "", text)
    reader = read_yes_no if form == "yes-no" else read_score
    return reader(text, reasoned=reasoned, finished=not truncated)


def visible(text: str) -> str:
    """The reply less its thinking, of which either tag may be missing."""
    return THOUGHT_STARTS.split(THOUGHT_ENDS.split(text)[-1])[0].strip()


def read_headline(text: str, truncated: bool = False) -> str | None:
    lines = text.replace("*", "").splitlines()[: -1 if truncated else None]
    for line in lines:
        labelled = HEADLINE.search(line)
        if not labelled and (line.startswith("```") or PREAMBLE.match(line.strip())):
            continue
        headline = (labelled[1] if labelled else line).strip(' \t#{}"“”,')
        if headline and headline.lower() != "headline:":
            return headline
    return None
