"""Run the backbone over a labelled text once, and keep the result on disk."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from butfor_services.pair_finder.encoder import backbone
from butfor_services.pair_finder.encoder.mentions import MentionCollector, Mentions
from butfor_services.pair_finder.encoder.text import Span, Word, snap, split_sentences

CACHE = Path.home() / ".cache" / "butfor" / "encoder-features"
Detect = Callable[[backbone.Window], list[Span]]


@dataclass(frozen=True)
class Features:
    words: list[Word]
    vectors: Tensor
    mentions: Mentions


class FeatureCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, text: str, spans: Sequence[Span], every_sentence: bool = False) -> Features:
        """Spans must be in text order. By default, sentences with none are not read."""
        key = repr((backbone.MODEL, backbone.LAYERS, backbone.WINDOW_TOKENS, text, spans))
        key += "every sentence" if every_sentence else ""
        return self._kept(key, lambda: self._compute(text, spans, every_sentence))

    def detect(self, text: str, detect: Detect) -> tuple[list[Span], Mentions]:
        """The events that were detected when the text was first read."""

        def compute() -> tuple[list[Span], Mentions]:
            sentences = split_sentences(text)
            collector, spans = MentionCollector(sentences), []
            for window in self._backbone.read(sentences):
                collector.add(window, found := detect(window))
                spans += found
            return spans, collector.collect()

        return self._kept(repr((backbone.MODEL, backbone.LAYERS, text, "detected")), compute)

    def _kept(self, key: str, compute: Callable[[], Any]) -> Any:
        path = self._folder / sha256(key.encode()).hexdigest()
        if not path.exists():
            path.write_bytes(pickle.dumps(compute()))
        return pickle.loads(path.read_bytes())

    @cached_property
    def _backbone(self) -> backbone.Backbone:
        return backbone.Backbone()

    def _compute(self, text: str, spans: Sequence[Span], every_sentence: bool) -> Features:
        sentences = split_sentences(text)
        snapped = snap(spans, sentences)
        collector = MentionCollector(sentences)
        if not every_sentence:
            sentences = [sentences[place] for place in sorted({place for place, _ in snapped})]
        words, vectors = [], []
        for window in self._backbone.read(sentences):
            collector.add(window, [span for _, span in snapped if window.holds(span)])
            words += window.words
            vectors.append(window.vectors.half())
        return Features(words, torch.cat(vectors), collector.collect())
