"""The frozen text encoder, read out word by word."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from .deberta import Deberta
from .text import Sentence, Span, Word, spell

MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
LAYERS = (8, 10)
WIDTH = 768 * len(LAYERS)
HEADS = 12 * max(LAYERS)
WINDOW_TOKENS = 384


@dataclass(frozen=True)
class Window:
    """Consecutive sentences that the backbone saw together."""

    words: list[Word]
    openers: list[bool]  # whether each word begins a sentence
    tokens: Tensor  # word, token: 1 where the token spells part of the word
    vectors: Tensor  # word, WIDTH
    attentions: list[Tensor]  # per layer: head, attending token, attended token

    def holds(self, span: Span) -> bool:
        return self.words[0].start <= span[0] < self.words[-1].end


class _Tokenised(NamedTuple):
    words: Sentence
    ids: list[int]
    owners: Tensor


class Backbone:
    def __init__(self, model: str = MODEL) -> None:
        def file(name: str) -> Path:
            is_copy = Path(model).is_dir()
            return (
                Path(model, name)
                if is_copy
                else Path(hf_hub_download(model, name, revision=REVISION))
            )

        self._tokenizer = Tokenizer.from_file(str(file("tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(WINDOW_TOKENS)
        stored = load_file(file("model.safetensors"))
        weights = {name.removeprefix("deberta."): value for name, value in stored.items()}
        self._model = Deberta(weights, json.loads(file("config.json").read_bytes()), max(LAYERS))

    def read(self, sentences: Iterable[Sentence]) -> Iterator[Window]:
        """Yield one window at a time, because a window's attention takes up to 70 MB."""
        batch: list[_Tokenised] = []
        for sentence in map(self._tokenise, sentences):
            if sum(len(part.ids) for part in [*batch, sentence]) > WINDOW_TOKENS:
                yield self._encode(batch)
                batch = []
            batch.append(sentence)
        if batch:
            yield self._encode(batch)

    def _tokenise(self, sentence: Sentence) -> _Tokenised:
        spelled, word_ends = spell(sentence)
        tokens = self._tokenizer.encode(spelled, add_special_tokens=False)
        words = [(end - len(word.text), end) for word, end in zip(sentence, word_ends, strict=True)]
        owners = overlap(words, tokens.offsets)
        return _Tokenised(sentence, tokens.ids, owners.float())

    def _encode(self, batch: list[_Tokenised]) -> Window:
        ids = [token for sentence in batch for token in sentence.ids]
        first, last = self._tokenizer.encode("").ids
        states, attentions = self._model.run([first, *ids, last])
        owners = torch.block_diag(*(s.owners for s in batch))  # type: ignore[no-untyped-call]
        tokens = torch.nn.functional.pad(owners, (1, 1))
        return Window(
            words=[word for sentence in batch for word in sentence.words],
            openers=[word is sentence.words[0] for sentence in batch for word in sentence.words],
            tokens=tokens,
            vectors=average(tokens) @ torch.cat([states[layer - 1] for layer in LAYERS], dim=1),
            attentions=attentions,
        )


def overlap(rows: Sequence[Span], columns: Sequence[Span]) -> Tensor:
    """Whether each of the first spans overlaps each of the second."""
    first, second = (torch.tensor(spans).reshape(-1, 2) for spans in (rows, columns))
    return torch.logical_and(second[:, 0] < first[:, 1:], second[:, 1] > first[:, :1])


def average(members: Tensor) -> Tensor:
    """Turn rows of 0 and 1 into the weights of a mean."""
    return members / members.sum(1, keepdim=True).clamp(min=1)
