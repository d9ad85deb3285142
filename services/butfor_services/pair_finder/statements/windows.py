"""Lays sentences out as the backbone reads them, in windows."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from butfor_services.pair_finder.statements.sentences import LONGEST_SENTENCE, Sentence

WINDOW_TOKENS = 288
SENTENCE_TOKENS, WORD_TOKENS, HEADING_TOKENS = 4 * LONGEST_SENTENCE, 10, 16
LINE_OPENERS = {"heading": "#", "item": "-", "row": "|", "paragraph": "¶"}
GAP = "~"
"""Stands for sentences that are left out."""
ADDRESS = re.compile(r"https?://\S+")


@dataclass
class Window:
    ids: list[int]
    words: list[slice] = field(default_factory=list)
    """Each word's tokens."""
    firsts: dict[int, int] = field(default_factory=dict)
    """The first word of each of its sentences, by the sentence's number."""

    def averages(self) -> NDArray[np.float32]:
        """The matrix that turns the tokens' vectors into the words'."""
        weights = np.zeros((len(self.words), len(self.ids)), np.float32)
        for row, tokens in zip(weights, self.words, strict=True):
            row[tokens] = 1 / (tokens.stop - tokens.start)
        return weights

    def sentence_averages(self) -> NDArray[np.float32]:
        """The same for the sentences' vectors, in which every word weighs alike."""
        by_sentence = np.split(self.averages(), list(self.firsts.values())[1:])
        return np.array([words.mean(axis=0) for words in by_sentence])


class Windows:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._ids = lru_cache(maxsize=50_000)(self._tokenise)
        self._start, self._end = tokenizer.encode("").ids

    def of(
        self, text: str, sentences: Mapping[int, Sentence], size: int = WINDOW_TOKENS
    ) -> Iterator[Window]:
        """`sentences` are by number. A window that starts inside a section repeats its heading.

        A window is closed before the sentence that would take it past `size` tokens.
        """
        window = Window([self._start])
        heading: list[int] = []
        for number, sentence in sentences.items():
            opener = self._ids(LINE_OPENERS[sentence.kind]) if sentence.opens_line else []
            if number > 0 and number - 1 not in sentences:
                opener = [*self._ids(GAP), *opener]
            words = self._spell(text, sentence)
            if window.words and len(window.ids) + sum(map(len, words)) > size:
                yield Window([*window.ids, self._end], window.words, window.firsts)
                window = Window([self._start, *([] if sentence.kind == "heading" else heading)])
            window.ids += opener
            window.firsts[number] = len(window.words)
            for word in words:
                window.words.append(slice(len(window.ids), len(window.ids) + len(word)))
                window.ids += word
            if sentence.kind == "heading":
                heading = [*opener, *(token for word in words for token in word)][:HEADING_TOKENS]
        if window.words:
            yield Window([*window.ids, self._end], window.words, window.firsts)

    def _spell(self, text: str, sentence: Sentence) -> list[list[int]]:
        """Capitals and addresses would cost many tokens, and tell the backbone little."""
        is_shouted = text[slice(*sentence.span)].isupper()
        most = min(WORD_TOKENS, SENTENCE_TOKENS // len(sentence.words))
        words = [ADDRESS.sub("link", text[start:end])[:60] for start, end in sentence.words]
        if is_shouted:
            words = [words[0].capitalize(), *map(str.lower, words[1:])]
        return [self._ids(word)[:most] for word in words]

    def _tokenise(self, text: str) -> list[int]:
        """The tokenizer drops some control characters, and every word needs a token."""
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids or self._tokenise(GAP)
