"""The network that tags words, and the events read off its tags."""

from collections.abc import Iterable, Sequence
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
    `fault`, from 0 to 1, is how much it reads like the thing that went wrong.
    """

    span: Span
    phrase: Span
    factual: float
    fault: float = 1.0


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


def phrases(heads: Iterable[int], window: Window, tags: Tags) -> dict[int, Span]:
    """Grow a phrase from each head word, up to another event's phrase or the sentence's edge."""
    words, taken = window.words, set(heads)

    def extends(to: int, later: int) -> bool:
        """Whether a phrase takes in word `to`, across the gap before word `later`."""
        if not 0 < later < len(words) or to in taken or window.openers[later]:
            return False
        left, right = words[later - 1 : later + 1]
        hyphenated = left.end == right.start and "-" in (left.text, right.text)
        return hyphenated or tags[to][Tag.PHRASE] > 0.5 >= tags[later][Tag.PHRASE_START]

    grown = {}
    for head in sorted(taken):
        first = last = head
        while extends(first - 1, first):
            first -= 1
        while extends(last + 1, last + 1):
            last += 1
        taken.update(range(first, last + 1))
        kept = [i for i in range(first, last + 1) if i == head or words[i].text[0].isalnum()]
        grown[head] = words[kept[0]].start, words[kept[-1]].end
    return grown
