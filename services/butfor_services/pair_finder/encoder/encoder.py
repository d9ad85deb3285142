"""One pass over a document, for both its events and their pairs."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from .backbone import MODEL, Backbone, Window
from .folds import weights_for
from .heads import WEIGHTS, Heads
from .mentions import MentionCollector
from .reading import Reading
from .scorer import Output
from .tagger import Mention, Tag, head_of, news_events, phrases, report_events
from .text import Span, count_words, snap, split_sentences


class Encoder:
    """Loading blocks, and downloads the backbone on first use. Use it from one thread at a time.

    `model` may name a folder with a copy of the backbone; the weights fit no other model.
    """

    def __init__(self, model: str = MODEL, weights: Path = WEIGHTS) -> None:
        self._backbone = Backbone(model)
        self._folder = weights
        self._heads: dict[str, Heads] = {}

    def read(
        self, text: str, spans: Sequence[Span] | None = None, held_out: str | None = None
    ) -> Reading:
        """Read the events at `spans`, in any order, or detect them if there is no such list.

        `held_out` names the EventStoryLine topic of the text. It picks weights that never saw
        that topic, and that corpus's idea of an event and of a cause.
        """
        heads = self._load(weights_for(held_out))
        style = Output.REPORT if held_out is None else Output.NEWS
        detect = report_events if held_out is None else news_events
        sentences = split_sentences(text)
        collector = MentionCollector(sentences)
        given = snap(spans or (), sentences)
        if spans is not None:
            sentences = [sentences[place] for place in sorted({place for place, _ in given})]

        events: dict[int, Mention] = {}
        for window in self._backbone.read(sentences):
            tags, blame = heads.tag(window.vectors), heads.blame(window.vectors)
            if spans is None:
                here = dict(enumerate(detect(window.words, tags), start=len(events)))
            else:
                here = {i: span for i, (_, span) in enumerate(given) if window.holds(span)}
            head = {i: head_of(span, window.words, tags) for i, span in here.items()}
            phrase = phrases(head.values(), window, tags)
            order = sorted(here, key=lambda i: (head[i], here[i]))
            collector.add(window, [_anchor(here[i], head[i], window, style) for i in order])
            for i in order:
                events[i] = Mention(
                    span=here[i] if spans is None else spans[i],
                    phrase=phrase[head[i]],
                    factual=tags[head[i]][Tag.FACTUAL],
                    fault=_mean_over(phrase[head[i]], window, blame),
                )

        rows = {event: row for row, event in enumerate(events)}
        order = sorted(events)
        found, mentions = [events[i] for i in order], collector.collect()
        return Reading(found, [rows[i] for i in order], mentions, count_words(text), heads, style)

    def _load(self, name: str) -> Heads:
        if name not in self._heads:
            self._heads[name] = Heads.load(name, self._folder)
        return self._heads[name]


def _mean_over(span: Span, window: Window, values: list[float]) -> float:
    words = zip(window.words, values, strict=True)
    return fmean(value for word, value in words if span[0] <= word.start < span[1])


def _anchor(span: Span, head: int, window: Window, style: Output) -> Span:
    """Reports were fitted on head words alone, and news on the spans as marked."""
    word = window.words[head]
    return span if style is Output.NEWS else (word.start, word.end)
