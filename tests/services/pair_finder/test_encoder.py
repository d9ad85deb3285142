"""The shipped weights on the real backbone, which the first run downloads."""

from itertools import combinations

import numpy as np
import pytest

pytest.importorskip("torch")

from butfor_services.pair_finder.encoder import Encoder

REPORT = (
    "The database crashed because the disk filled up. No alert had been set up, so nobody noticed "
    "for an hour. The team ate lunch at noon. We will add a disk alert."
)


@pytest.fixture(scope="module")
def encoder() -> Encoder:
    return Encoder()


def spans_of(text: str, *words: str) -> list[tuple[int, int]]:
    return [(text.index(word), text.index(word) + len(word)) for word in words]


def test_finds_the_cause_when_the_effect_is_told_first(encoder: Encoder) -> None:
    reading = encoder.read(REPORT, spans_of(REPORT, "crashed", "filled", "ate"))
    (forward, backward), unrelated = reading.score([(0, 1), (1, 2)])
    assert backward > reading.threshold > forward
    assert unrelated.sum() < reading.threshold


def test_detects_omissions_with_readable_phrases_and_doubts_plans(encoder: Encoder) -> None:
    factual = {REPORT[slice(*e.phrase)]: e.factual > 0.5 for e in encoder.read(REPORT).events}
    assert factual["disk filled up"]
    assert factual["No alert had been set up"]
    assert not factual["add a disk alert"]


def test_an_omission_reads_more_like_a_fault_than_lunch_does(encoder: Encoder) -> None:
    alert, lunch = encoder.read(REPORT, spans_of(REPORT, "alert", "ate")).events
    assert alert.fault > 3 * lunch.fault


def test_what_is_ruled_out_is_not_factual(encoder: Encoder) -> None:
    text = "The mixer stopped. This was not caused by the power surge."
    stopped, surge = encoder.read(text, spans_of(text, "stopped", "surge")).events
    assert stopped.factual > 0.5 > surge.factual


def test_the_order_of_the_spans_changes_nothing(encoder: Encoder) -> None:
    spans = spans_of(REPORT, "crashed", "the disk filled up", "noticed")
    forward, backward = encoder.read(REPORT, spans), encoder.read(REPORT, spans[::-1])
    assert [event.span for event in backward.events] == spans[::-1]
    assert np.allclose(forward.score([(0, 1)]), backward.score([(2, 1)]))


def test_offsets_count_characters(encoder: Encoder) -> None:
    text = "Café 😀 notes\r\n\r\nThe pump failed because a seal cracked."
    assert {text[slice(*e.span)] for e in encoder.read(text).events} == {"failed", "cracked"}


@pytest.mark.parametrize("text", ["", " \n", "\u200b", "\x00", "---", "x" * 3000, "語" * 900])
def test_reads_text_with_nothing_to_find(encoder: Encoder, text: str) -> None:
    reading = encoder.read(text)
    pairs = reading.candidates()
    assert reading.score(pairs).shape == reading.balanced(pairs).shape == (len(pairs), 2)
    assert sum(map(len, reading.same_event())) == len(reading.events)


def test_scores_spans_that_overlap_cut_words_or_cross_sentences(encoder: Encoder) -> None:
    spans = spans_of(REPORT, "rash", "crashed", " ", "filled up. No alert")
    scores = encoder.read(REPORT, spans).score(list(combinations(range(4), 2)))
    assert ((scores >= 0) & (scores.sum(axis=1, keepdims=True) <= 1)).all()


def test_a_held_out_topic_gets_other_weights(encoder: Encoder) -> None:
    spans = spans_of(REPORT, "crashed", "filled")
    scores = {encoder.read(REPORT, spans, t).score([(0, 1)]).sum() for t in ("1", "3", "7", "37")}
    assert len(scores) == 3
    with pytest.raises(ValueError, match="not an EventStoryLine topic"):
        encoder.read(REPORT, spans, "2")
