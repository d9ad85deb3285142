"""A text as sentences of words, each word with its character offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from butfor_shared.sentences import Span, split_sentences

# The limits keep a sentence within one window of the backbone, whatever the input.
_WORD = re.compile(r"\w{1,24}(?:['\u2019]t\b)?|[^\w\s]")
_MAX_SENTENCE_WORDS = 120
_NO_SPACE_BEFORE = frozenset(".,;:!?)%'\u2019")


class Word(NamedTuple):
    text: str
    start: int
    end: int


Sentence = list[Word]


class Place(NamedTuple):
    """Sentences and words are counted from the start of the text."""

    sentence: int
    words: range


def count_words(text: str) -> int:
    """Punctuation counts too, as it does in the corpora."""
    return len(_WORD.findall(text))


def split_words(text: str) -> list[Sentence]:
    sentences = []
    for start, end in split_sentences(text):
        words = [Word(found.group(), *found.span()) for found in _WORD.finditer(text, start, end)]
        starts = range(0, len(words), _MAX_SENTENCE_WORDS)
        sentences += [words[first : first + _MAX_SENTENCE_WORDS] for first in starts]
    return sentences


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


def snap(spans: Sequence[Span], sentences: Sequence[Sentence]) -> list[Place]:
    """Each span is grown to whole words, and cut to the sentence in which it starts."""
    words = [word for sentence in sentences for word in sentence]
    starts, ends = [word.start for word in words], [word.end for word in words]
    sentence_stops = list(accumulate(map(len, sentences)))
    places = []
    for start, end in spans:
        first = min(bisect_right(ends, start), len(words) - 1)
        sentence = bisect_right(sentence_stops, first)
        stop = min(bisect_left(starts, end), sentence_stops[sentence])
        places.append(Place(sentence, range(first, max(stop, first + 1))))
    return places
