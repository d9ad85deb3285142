"""The frozen text encoder, read out at the mentions of events."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from butfor_shared.claims.models import ENTAILMENT
from butfor_shared.inference import Network, Recipe, in_parallel
from butfor_shared.sentences import Span

from .mentions import Array, Mentions, join
from .text import Sentence, Word, snap, spell, split_words

RECIPE = Recipe(layers=(8, 10), attention=True)
WIDTH = 768 * len(RECIPE.layers)
HEADS = 12 * max(RECIPE.layers)
WINDOW_TOKENS = 384
WINDOW_MENTIONS = 128
"""Attention is kept for every two mentions of a window, so a crowded one counts as several."""


class _Token(NamedTuple):
    id: int
    words: range
    """Those that it spells part of, by their place in the text."""


class _Mention(NamedTuple):
    rank: int
    sentence: int
    words: range
    name: str


class _Window(NamedTuple):
    """Whole sentences that the backbone sees together."""

    tokens: list[_Token]
    mentions: list[_Mention]


class Backbone:
    def __init__(self) -> None:
        self._tokenizer = ENTAILMENT.tokenizer()
        self._tokenizer.enable_truncation(WINDOW_TOKENS)
        self._network = Network(ENTAILMENT, RECIPE)

    def read(self, text: str, spans: Sequence[Span]) -> Mentions:
        """A row for each span, in their order. Sentences that hold none are not read."""
        sentences = split_words(text)
        words = [word for sentence in sentences for word in sentence]
        places = snap(spans, sentences)
        order = sorted(range(len(spans)), key=lambda i: (places[i].words.start, spans[i]))
        mentions = [
            _Mention(rank, *places[i], name=_name(words, places[i].words))
            for rank, i in enumerate(order)
        ]
        windows = in_parallel(self._encode, self._windows(sentences, mentions))
        return join([part for parts in windows for part in parts])[np.argsort(order)]

    def _windows(self, sentences: list[Sentence], mentions: list[_Mention]) -> Iterator[_Window]:
        first_words = np.cumsum([0, *map(len, sentences)])
        window = _Window([], [])
        for mention in mentions:
            if not window.mentions or window.mentions[-1].sentence != mention.sentence:
                tokens = self._tokenise(sentences[mention.sentence], first_words[mention.sentence])
                if len(window.tokens) + len(tokens) > WINDOW_TOKENS:
                    yield window
                    window = _Window([], [])
                window.tokens.extend(tokens)
            window.mentions.append(mention)
        yield window

    def _tokenise(self, sentence: Sentence, first_word: int) -> list[_Token]:
        spelled, ends = spell(sentence)
        starts = [end - len(word.text) for word, end in zip(sentence, ends, strict=True)]
        encoded = self._tokenizer.encode(spelled, add_special_tokens=False)
        tokens = []
        for token, (start, end) in zip(encoded.ids, encoded.offsets, strict=True):
            first, stop = bisect_right(ends, start), bisect_left(starts, end)
            tokens.append(_Token(token, range(first_word + first, first_word + stop)))
        return tokens

    def _encode(self, window: _Window) -> list[Mentions]:
        first, last = (_Token(special, range(0)) for special in self._tokenizer.encode("").ids)
        tokens = [first, *window.tokens, last]
        output = self._network.run([token.id for token in tokens])
        groups = (
            window.mentions[start : start + WINDOW_MENTIONS]
            for start in range(0, len(window.mentions), WINDOW_MENTIONS)
        )
        return [_pool(group, tokens, output.states, output.attention) for group in groups]


def _pool(
    mentions: list[_Mention], tokens: list[_Token], states: Array, attention: list[Array]
) -> Mentions:
    """A mention is the mean of its words, and a word of its tokens. Attention received adds up."""
    words = np.unique([word for mention in mentions for word in mention.words])
    mention_words = _holds([mention.words for mention in mentions], words)
    word_tokens = _holds([token.words for token in tokens], words).T
    used = np.flatnonzero(word_tokens.any(axis=0))
    means = _average(mention_words) @ _average(word_tokens[:, used])
    totals = mention_words @ word_tokens[:, used]
    between = np.concatenate(
        [means @ layer[:, used[:, None], used] @ totals.T for layer in attention]
    )
    names = [mention.name for mention in mentions]
    return Mentions(
        vectors=np.einsum("mt,tw->mw", means, states[used]).astype(np.float16),
        attention=np.log1p(1000 * between.transpose(1, 2, 0)).astype(np.float16),
        window=np.full(len(mentions), mentions[0].rank),
        slot=np.arange(len(mentions)),
        rank=np.array([mention.rank for mention in mentions]),
        word=np.array([mention.words.start for mention in mentions]),
        sentence=np.array([mention.sentence for mention in mentions]),
        spelling=np.array([[crc32(name.encode()), crc32(name[:4].encode())] for name in names]),
    )


def _name(words: list[Word], places: range) -> str:
    return " ".join(words[place].text for place in places).lower()


def _holds(ranges: list[range], words: Array) -> Array:
    """1 where a row's range holds a column's word."""
    starts, stops = np.array([(each.start, each.stop) for each in ranges]).T
    return np.asarray((starts[:, None] <= words) & (words < stops[:, None]), np.float32)


def _average(members: Array) -> Array:
    """Turn rows of 0 and 1 into the weights of a mean."""
    return np.asarray(members / members.sum(axis=1, keepdims=True).clip(min=1))
