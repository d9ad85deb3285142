"""The shipped weights on the real backbone, which the first run downloads."""

from itertools import combinations

import numpy as np
import pytest
from scipy.special import logit
from sklearn.metrics import roc_auc_score

import butfor
from butfor_services.dataset_producer.eventstoryline import read_corpus
from butfor_services.pair_finder.encoder.encoder import Encoder
from butfor_services.pair_finder.encoder.folds import DEVELOPMENT, DIRECT
from tests.support import document

REPORT = (
    "The database crashed because the disk filled up. No alert had been set up, so nobody noticed "
    "for an hour. The team ate lunch at noon. We will add a disk alert."
)
CHAIN = (
    "Heavy rain flooded the substation. The flood caused a blackout. The blackout stopped the "
    "pumps, so the tank overflowed."
)


@pytest.fixture(scope="module")
def encoder():
    return Encoder()


def spans_of(text, *words):
    return [(text.index(word), text.index(word) + len(word)) for word in words]


def linked(scores):
    return scores.forward + scores.backward


def verdict(settings=None, **fields):
    record = document("1_1ecbplus", REPORT, ["crashed", "filled"]) | fields
    (only,) = butfor.identify([record], method="encoder", **settings or {}).verdicts
    return only


@pytest.mark.parametrize(
    "events",
    [("crashed", "filled", "ate"), ("database crashed", "the disk filled up", "team ate lunch")],
)
def test_finds_the_cause_when_the_effect_is_told_first(encoder, events):
    related, unrelated = encoder.score(REPORT, spans_of(REPORT, *events), [(0, 1), (1, 2)])
    assert related.backward > related.threshold > related.forward
    assert linked(unrelated) < unrelated.threshold


def test_the_steps_of_a_chain_are_links_and_its_ends_are_not(encoder):
    spans = spans_of(CHAIN, "rain", "flooded", "blackout", "stopped", "overflowed")
    *steps, ends = encoder.score(CHAIN, spans, [(0, 1), (2, 3), (3, 4), (0, 4)])
    assert min(step.forward for step in steps) > ends.threshold > linked(ends)


def test_the_order_of_the_spans_changes_nothing(encoder):
    spans = spans_of(REPORT, "crashed", "the disk filled up", "noticed")
    assert encoder.score(REPORT, spans, [(0, 1)]) == encoder.score(REPORT, spans[::-1], [(2, 1)])


def test_scores_spans_that_overlap_cut_words_or_cross_sentences(encoder):
    spans = spans_of(REPORT, "rash", "crashed", " ", "filled up. No alert")
    scores = encoder.score(REPORT, spans, list(combinations(range(4), 2)))
    assert all(0 < linked(each) < 1 for each in scores)


@pytest.mark.parametrize("text", ["\u200b\u200b", "\x00\x00", "---", "😀 x\r\n", "語" * 900])
def test_scores_events_in_text_that_is_not_prose(encoder, text):
    (scores,) = encoder.score(text, [(0, 1), (len(text) - 1, len(text))], [(0, 1)], base_rate=0.5)
    assert 0 < linked(scores) < 1


@pytest.mark.parametrize(("head", "floor"), [(DEVELOPMENT, 0.91), (DIRECT, 0.88)])
def test_the_shipped_weights_rank_an_unseen_topics_links(encoder, data, head, floor):
    labels, probabilities = [], []
    for article in [each for each in read_corpus(data) if each.group == "41"][:4]:
        spans = [(event.start, event.end) for event in article.events]
        pairs = list(combinations(range(len(spans)), 2))
        probabilities += map(linked, encoder.score(article.text, spans, pairs, head))
        labels += [pair.causal for pair in article.pairs]
    assert roc_auc_score(labels, probabilities) > floor


def test_neither_a_corpus_id_nor_a_suites_name_changes_a_score():
    pairs = [{"a": "e1", "b": "e2", "slices": {"text-length": "0-300"}}]
    assert verdict(group="1", pairs=pairs).scores == verdict(id="mine").scores


def test_held_out_topics_get_their_own_weights():
    scores = {verdict({"held_out": True}, group=topic).scores for topic in ("1", "3", "7")}
    assert len(scores) == 2
    assert verdict().scores not in scores


def test_a_group_that_is_no_topic_cannot_be_held_out():
    refused = verdict({"held_out": True}, group="mine")
    assert refused.causal is None
    assert "needs an EventStoryLine topic" in refused.model_dump_json()


def test_a_base_rate_moves_the_odds_by_bayes_rule():
    rare, even = (verdict({"base_rate": rate}) for rate in (0.001, 0.5))
    assert np.isclose(logit(rare.probability) - logit(even.probability), logit(0.001), atol=0.05)
    assert (rare.causal, even.causal) == (False, True)
