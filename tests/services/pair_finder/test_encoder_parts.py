"""The parts of the encoder, and of its fitting, that need no download."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from butfor_services.pair_finder.encoder.backbone import HEADS, WIDTH
from butfor_services.pair_finder.encoder.folds import DIRECT, HELD_OUT
from butfor_services.pair_finder.encoder.heads import WEIGHTS, Scorers, load_heads, load_weights
from butfor_services.pair_finder.encoder.mentions import Mentions
from butfor_services.pair_finder.encoder.reading import Reading
from butfor_services.pair_finder.encoder.text import snap, spell, split_words
from training.encoder.examples import Report
from training.encoder.fit import MEMBERS, left_out_by, load_scorer
from training.encoder.markup import parse
from training.encoder.passages import join_marks
from training.encoder.scorer import run
from training.statements.labels import anchor


def random_mentions(count, sentences=None):
    places, chance = np.arange(count), np.random.default_rng(0)
    return Mentions(
        vectors=chance.normal(size=(count, WIDTH)).astype(np.float16),
        attention=chance.random((count, 4, HEADS)).astype(np.float16),
        window=places // 4,
        slot=places % 4,
        rank=places,
        word=places * 7,
        sentence=np.array(sentences or places // 2),
        spelling=np.stack([places, places], axis=1),
    )


def reading_of(count):
    head = load_heads(WEIGHTS)[DIRECT]
    one_scorer = head.model_copy(update={"scorers": head.scorers[:1]})
    return Reading(random_mentions(count), count * 7, one_scorer, Scorers(WEIGHTS))


def test_the_backbone_sees_ordinary_spacing_and_a_stop_after_a_heading():
    text = "Root cause\r\nDr. Li saw the disk fill up ( twice ) . It didn't recover."
    assert [spell(sentence)[0] for sentence in split_words(text)] == [
        "Root cause.",
        "Dr. Li saw the disk fill up (twice).",
        "It didn't recover.",
    ]


@given(st.text("aB. \n,é", min_size=1).filter(str.strip), st.data())
def test_any_span_snaps_to_words_of_one_sentence(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    sentences = split_words(text)
    words = [word for sentence in sentences for word in sentence]
    (place,) = snap([(start, end)], sentences)
    assert place.words
    assert all(words[word] in sentences[place.sentence] for word in place.words)
    if not text[start].isspace():
        assert words[place.words.start].start <= start < words[place.words.start].end


@pytest.mark.parametrize("count", [2, 30])
def test_the_shipped_graph_is_the_network_that_is_fitted(count):
    mentions, name = random_mentions(count), "direct-1"
    _, expected = run(load_scorer(WEIGHTS, name), mentions, load_weights(WEIGHTS, "standard"))
    assert np.allclose(Scorers(WEIGHTS).logits((name,), mentions), expected, atol=1e-3)


def test_any_pair_is_scored_the_same_both_ways_round_and_whatever_else_is_asked():
    pairs = np.array([(0, 1), (60, 249), (248, 249), (100, 101)])
    scores = reading_of(250).score(pairs)
    assert np.array_equal(scores, reading_of(250).score(pairs[:, ::-1])[:, ::-1])
    assert np.array_equal(scores[1:2], reading_of(250).score(pairs[1:2]))


def test_every_topic_is_held_out_of_one_head_and_of_all_its_scorers():
    topics = Counter(topic for topics in HELD_OUT.values() for topic in topics)
    assert list(topics.values()) == [1] * 22
    heads = load_heads(WEIGHTS)
    assert all(fold in name.split("+") for fold in HELD_OUT for name in heads[fold].scorers)


def test_each_fold_has_a_scorer_from_every_member():
    pairs = [(member, pair) for member in MEMBERS for pair in left_out_by(member)]
    assert {frozenset(pair) for _, pair in pairs} == set(map(frozenset, combinations(HELD_OUT, 2)))
    for fold in HELD_OUT:
        assert [member for member, pair in pairs if fold in pair] == list(MEMBERS)


def test_a_direct_link_joins_the_nearest_mentions_and_passes_events_that_are_not_given():
    marked = parse("", "[Rain a] made the [roof *leak b<a]. The [leak b] [ruined c<b] it.")
    report = Report(marked, random_mentions(4, sentences=[0, 0, 1, 1]))
    assert report.chains(report.every_row()).causes[0].tolist() == [0, 1, 1, 1]
    assert np.argwhere(report.direct(report.every_row()).causes).tolist() == [[0, 1], [2, 3]]
    assert np.argwhere(report.direct(np.array([0, 3])).causes).tolist() == [[0, 1]]


@given(st.text("xy 1.\n", max_size=20))
def test_a_labelled_passage_is_found_wherever_the_reader_puts_it(before):
    passage = anchor("Title", "Rain made the roof leak; we met")
    report = f"{before} Rain made the\nroof leak; we met. The end"
    marked = join_marks("", report, passage, "0:a 15:_<a 21:_")
    assert [marked.text[slice(*mark.head)] for mark in marked.marks] == ["Rain", "leak", "met"]
    assert np.argwhere(marked.reached(via=[])).tolist() == [[0, 1]]


def test_a_labelled_passage_that_has_changed_is_refused():
    with pytest.raises(ValueError, match="roof no longer holds"):
        join_marks("roof", "Snow fell", anchor("", "Rain fell"), "0:a")
