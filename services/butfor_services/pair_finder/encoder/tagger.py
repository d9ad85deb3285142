"""The network that tags words, and the events read off its tags."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from torch import Tensor, nn

from .backbone import WIDTH, Window
from .scorer import drop
from .text import Span, Word

_HIDDEN = 128

Tags = list[list[float]]  # word, Tag: a probability


class Tag(IntEnum):
    NEWS_EVENT = 0
    NEWS_START = 1
    HEAD = 2
    PHRASE = 3
    PHRASE_START = 4
    FACTUAL = 5


@dataclass(frozen=True)
class Mention:
    """`span` names the event ("filled") and `phrase` reads on its own ("disk filled up").

    `factual` is the probability that it happened, and isn't ruled out, supposed or planned.
    """

    span: Span
    phrase: Span
    factual: float


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.word = nn.Linear(WIDTH, _HIDDEN)
        self.neighbours = nn.Conv1d(_HIDDEN, _HIDDEN, kernel_size=3, padding=1)
        self.output = nn.Linear(_HIDDEN, len(Tag))

    def forward(self, vectors: Tensor) -> Tensor:
        words = nn.functional.gelu(self.word(drop(vectors, 0.3, self.training)))
        words = words + nn.functional.gelu(self.neighbours(drop(words, 0.2, self.training).T).T)
        logits: Tensor = self.output(drop(words, 0.2, self.training))
        return logits


def news_events(words: Sequence[Word], tags: Tags) -> list[Span]:
    """Events as EventStoryLine marks them: one word or a few."""
    spans: list[Span] = []
    follows_event = False
    for word, tag in zip(words, tags, strict=True):
        is_event = tag[Tag.NEWS_EVENT] > 0.5
        if is_event:
            continues = follows_event and tag[Tag.NEWS_START] < 0.5
            spans.append((spans.pop()[0] if continues else word.start, word.end))
        follows_event = is_event
    return spans


def report_events(words: Sequence[Word], tags: Tags) -> list[Span]:
    """The head word of each event, condition or omission."""
    scores = [0.0, *(tag[Tag.HEAD] for tag in tags), 0.0]
    return [
        (word.start, word.end)
        for word, before, score, after in zip(words, scores, scores[1:], scores[2:], strict=False)
        if score > 0.4 and before < score >= after and word.text[0].isalnum()
    ]


def head_of(span: Span, words: Sequence[Word], tags: Tags) -> int:
    inside = [i for i, word in enumerate(words) if word.start < span[1] and word.end > span[0]]
    return max(inside, key=lambda i: tags[i][Tag.HEAD])


def phrase_around(head: int, heads: set[int], window: Window, tags: Tags) -> Span:
    """Grow a phrase from its head word, up to another event's head or the sentence's edge."""

    def free(i: int) -> bool:
        return 0 <= i < len(tags) and i not in heads and tags[i][Tag.PHRASE] > 0.5

    def begins(i: int) -> bool:
        return window.openers[i] or tags[i][Tag.PHRASE_START] > 0.5

    first = last = head
    while not begins(first) and free(first - 1):
        first -= 1
    while free(last + 1) and not begins(last + 1):
        last += 1
    return window.words[first].start, window.words[last].end
