"""The parts of the encoder that need no download."""

from collections import Counter

import numpy as np
import pytest

pytest.importorskip("torch")

import torch
from transformers import DebertaV2Config, DebertaV2Model

from butfor_services.pair_finder.encoder import Mention, Reading, shift_prior
from butfor_services.pair_finder.encoder.backbone import HEADS, WIDTH
from butfor_services.pair_finder.encoder.deberta import Deberta
from butfor_services.pair_finder.encoder.folds import DEVELOPMENT, HELD_OUT
from butfor_services.pair_finder.encoder.heads import Heads
from butfor_services.pair_finder.encoder.mentions import Mentions
from butfor_services.pair_finder.encoder.scorer import Output
from butfor_services.pair_finder.encoder.text import spell, split_sentences
from training.fit import MEMBERS, left_out_by
from training.markup import TEXTS, parse, read_texts


def reading_of(count: int) -> Reading:
    places = torch.arange(count)
    mentions = Mentions(
        vectors=torch.randn(count, WIDTH),
        attention=torch.rand(count, 4, HEADS),
        window=places // 4,
        slot=places % 4,
        rank=places,
        word=places * 7,
        sentence=places // 2,
        spelling=places[:, None].expand(-1, 2),
    )
    events = [Mention((i, i + 1), (i, i + 1), 1.0) for i in range(count)]
    heads = Heads.load(DEVELOPMENT)
    return Reading(events, places.tolist(), mentions, count * 7, heads, Output.REPORT)


def spelled(text: str) -> list[str]:
    return [spell(sentence)[0] for sentence in split_sentences(text)]


def test_headings_end_a_sentence_but_wrapped_lines_and_titles_do_not() -> None:
    text = "Root cause\r\nDr. Li saw the disk\r\nfill up ( twice ) . It didn't recover."
    assert spelled(text) == [
        "Root cause.",
        "Dr. Li saw the disk fill up (twice).",
        "It didn't recover.",
    ]


def test_the_forward_pass_equals_the_librarys() -> None:
    config = DebertaV2Config(
        vocab_size=50,
        hidden_size=16,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.5,
        relative_attention=True,
        position_buckets=16,
        max_position_embeddings=32,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        norm_rel_ebd="layer_norm",
        position_biased_input=False,
    )
    model, ids = DebertaV2Model(config).eval(), list(range(1, 25))
    expected = model(torch.tensor([ids]), output_attentions=True)
    states, attentions = Deberta(model.state_dict(), config.to_dict(), depth=2).run(ids)
    assert torch.allclose(states[-1], expected.last_hidden_state[0], atol=1e-4)
    assert torch.allclose(attentions[-1], expected.attentions[-1][0], atol=1e-4)


def test_a_short_document_has_all_its_pairs_as_candidates() -> None:
    assert len(set(reading_of(144).candidates())) == 144 * 143 // 2


def test_candidates_grow_in_step_with_a_long_document() -> None:
    short, long = (len(reading_of(count).candidates()) for count in (960, 1920))
    assert long < 2.1 * short


def test_any_pair_is_scored_and_the_same_both_ways_round() -> None:
    reading = reading_of(250)
    pairs = [(0, 1), (60, 249), (248, 249), (100, 101)]
    assert (60, 249) not in reading.candidates()
    assert np.allclose(reading.score(pairs), reading.score([(b, a) for a, b in pairs])[:, ::-1])


def test_a_score_at_the_base_rate_is_even_odds_in_a_balanced_suite() -> None:
    shifted = shift_prior(np.array([[0.06, 0.02]]), np.array([0.08]))
    assert np.allclose(shifted, [[0.375, 0.125]])


def test_every_topic_is_held_out_of_one_shipped_set() -> None:
    topics = Counter(topic for topics in HELD_OUT.values() for topic in topics)
    assert list(topics.values()) == [1] * 22
    assert all(Heads.load(name).threshold.all() for name in HELD_OUT)


def test_each_set_has_a_scorer_from_every_member_and_none_that_saw_its_topics() -> None:
    pairs = [(member, pair) for member in range(MEMBERS) for pair in left_out_by(member)]
    assert len({frozenset(pair) for _, pair in pairs}) == len(pairs) == 15
    for name in HELD_OUT:
        assert [member for member, pair in pairs if name in pair] == list(range(MEMBERS))


def test_markup_links_follow_chains_and_repeated_mentions() -> None:
    marked = parse("", "[Rain a] made the [roof *leak b<a]. The [leak b] [ruined c<b] it.")
    assert marked.text == "Rain made the roof leak. The leak ruined it."
    assert marked.steps()[0].tolist() == [np.inf, 1, 1, 2]


def test_no_test_text_is_a_training_text() -> None:
    texts = {
        part.name: {marked.text for path in part.glob("*.txt") for marked in read_texts(path)}
        for part in TEXTS.iterdir()
    }
    test, train = texts.pop("test"), set().union(*texts.values())
    assert test
    assert not train & test
