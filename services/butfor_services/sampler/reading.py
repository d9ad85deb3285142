"""Reads a model's answer out of its reply. What is ambiguous is unreadable, and gives None."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from butfor_services.sampler.declining import is_hedge, is_refusal
from butfor_services.sampler.scores import read_score
from butfor_services.sampler.texts import read_headline, read_object
from butfor_services.sampler.yes_no import read_yes_no
from butfor_shared.messages import Form, Sample
from butfor_shared.thinking import answers_first, without_thinking

TAGGED = re.compile(r"<answer>|\\boxed\{", re.I)
MARKUP = re.compile(
    r"```\w*|</answer>|</?(?:b|i|p|em|strong)>|\\text\{|[*`#$\\]|(?<![^\W_])_+|_+(?![^\W_])", re.I
)
LONG_RUN = re.compile(r"(\W{8})\W{8,}(?=\W)")
MOST_CHARACTERS = 20_000


class Reading(NamedTuple):
    value: float | str | None
    why_not: Literal["truncated", "refused", "hedged"] | None = None


def read_sample(sample: Sample, form: Form, reasoned: bool) -> float | str | None:
    return read_with_reason(sample, form, reasoned).value


def read_with_reason(sample: Sample, form: Form, reasoned: bool) -> Reading:
    if sample.refused:
        return Reading(None, "refused")
    return _read(sample.text, sample.truncated, form, reasoned)


@lru_cache(maxsize=256)
def _read(reply: str, truncated: bool, form: Form, reasoned: bool) -> Reading:
    """Cached, since most replies are one of a few words."""
    text = without_thinking(reply)
    value: float | str | None
    if form == "json":
        # Its strings quote the user's text, which may spell anything, delimiters included.
        value = None if truncated else read_object(reply, visible=text)
    elif form in {"text", "paragraph"}:
        value = _read_prose(text, truncated, form)
    else:
        value = _read_short_answer(text, truncated, form, reasoned)
    if value is not None:
        return Reading(value)
    if is_refusal(text):
        return Reading(None, "refused")
    if truncated:
        return Reading(None, "truncated")
    return Reading(None, "hedged" if is_hedge(text) else None)


def _read_prose(text: str, truncated: bool, form: Form) -> str | None:
    if is_refusal(text):
        return None
    if form == "text":
        return read_headline(text, truncated)
    return None if truncated else text or None


def _read_short_answer(text: str, truncated: bool, form: Form, reasoned: bool) -> float | None:
    if len(text) > MOST_CHARACTERS:
        text = f"{text[: MOST_CHARACTERS // 2]}\n{text[-MOST_CHARACTERS // 2 :]}"
    text = MARKUP.sub("", TAGGED.sub("\nAnswer: ", text)).strip()
    # A model that is stuck writes one character over and over, which the patterns would crawl on.
    text = LONG_RUN.sub(r"\1", text)
    if truncated and form == "score":
        # Its last number may have lost a digit.
        text = re.sub(r"(?<!\w)\w+\.?$", "", text)
    # Anything else that was cut off may be a thought, whose opening tag was in the prompt.
    if truncated and (reasoned or not answers_first(text)):
        return None
    if form == "yes-no":
        return read_yes_no(text, reasoned=reasoned, finished=not truncated)
    return read_score(text, finished=not truncated)
