"""Split text into sentences of words, each word with its character offsets."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

Span = tuple[int, int]

# The limits keep a sentence within one window of the backbone, whatever the input.
_WORD = re.compile(r"\w{1,24}(?:['\u2019]t\b)?|[^\w\s]")
_MAX_SENTENCE_WORDS = 120
_ABBREVIATION = re.compile(r"[A-Z]|[amp]|Mrs?|Ms|Dr|St|No|Lt|Sgt|Gen|Col|Capt|Jr|Inc|Co|vs")
_STOPS = frozenset(".!?")
_NO_SPACE_BEFORE = frozenset(".,;:!?)%'\u2019")


class Word(NamedTuple):
    text: str
    start: int
    end: int


Sentence = list[Word]


def count_words(text: str) -> int:
    """Punctuation counts too, as it does in the corpora."""
    return len(_WORD.findall(text))


def split_sentences(text: str) -> list[Sentence]:
    sentences: list[Sentence] = []
    for match in _WORD.finditer(text):
        word = Word(match.group(), *match.span())
        if not sentences or _starts_sentence(text, sentences[-1], word):
            sentences.append([])
        sentences[-1].append(word)
    return sentences


def _starts_sentence(text: str, before: Sentence, word: Word) -> bool:
    last = before[-1]
    gap = text[last.end : word.start]
    if len(before) >= _MAX_SENTENCE_WORDS or gap.count("\n") > 1:
        return True
    if "\n" in gap:
        wrapped = word.text[0].islower() or last.text == "," or last.text in ("the", "of", "a")
        return last.text in _STOPS or not wrapped
    abbreviated = len(before) > 1 and _ABBREVIATION.fullmatch(before[-2].text)
    return bool(gap) and last.text in _STOPS and word.text[0].isupper() and not abbreviated


def spell(sentence: Sentence) -> tuple[str, list[int]]:
    """The sentence with ordinary spacing, and where each word ends in it.

    Tokenised corpora, wrapped lines and CRLF thus all reach the backbone in the same form.
    """
    spelled, ends = "", []
    for before, word in zip([sentence[0], *sentence], sentence, strict=False):
        joined = (
            before.end >= word.start
            or word.text in _NO_SPACE_BEFORE
            or before.text == "("
            or (before.text in "'\u2019" and word.text in ("s", "t"))
        )
        spelled += word.text if joined else f" {word.text}"
        ends.append(len(spelled))
    # Headings and list items would otherwise run on into the next sentence.
    return (f"{spelled}." if spelled[-1].isalnum() else spelled), ends


def snap(spans: Sequence[Span], sentences: Sequence[Sentence]) -> list[tuple[int, Span]]:
    """Each span's sentence, and the span grown to whole words and cut to that sentence."""
    words = [(place, word) for place, sentence in enumerate(sentences) for word in sentence]
    if spans and not words:
        raise ValueError("the text has events but no words")
    ends = [word.end for _, word in words]
    snapped = []
    for start, end in spans:
        place, first = words[min(bisect_right(ends, start), len(words) - 1)]
        last = max((word.end for word in sentences[place] if word.start < end), default=0)
        snapped.append((place, (first.start, max(first.end, last))))
    return snapped
