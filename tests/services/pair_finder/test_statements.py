"""The parts of the reading of raw reports that need no fitted weights."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from butfor_services.pair_finder.statements.clauses import cut_clauses
from butfor_services.pair_finder.statements.model import load_windows
from butfor_services.pair_finder.statements.retellings import group_retellings
from butfor_services.pair_finder.statements.sentences import read_sentences
from butfor_services.pair_finder.statements.wording import reads_alone, trim
from butfor_shared.messages import Block
from butfor_shared.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["It broke (e.g. Pump 2).", " ", "Dr. Who left at 10.30 a.m. sharp!", " ", "Why?"],
        ["THE PIPE FAILED.", "  ", "GAS LEAKED."],
        ["The bracket cracked.", "", "In this case it held."],
        ["A line that is long enough to have been\nwrapped here.", "\n", "Impact", "\n", "none"],
        ["A scraped line that was wrapped and then\n\n spaced out.", "\n\n", "an item"],
        ["As we\n\n connected it, the link fell.", "\n\n", "Next"],
        ["1. **Why?**", " ", "Version 1.2.3 of api.Client was wrong."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    text = "".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text)] == sentences[::2]


@given(st.text("aB .?\n\t1"))
def test_every_visible_character_is_in_exactly_one_sentence(text):
    pieces = [text[start:end] for start, end in split_sentences(text)]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(piece == piece.strip() != "" for piece in pieces)


def test_code_captions_and_bare_times_are_not_read():
    lines = ["Cause", "10:15", "ERROR disk full", "Figure 1: the disk", "The disk filled."]
    text = "\n\n".join(lines)
    blocks = [
        Block(kind=kind, start=text.index(line), end=text.index(line) + len(line))
        for kind, line in zip(["heading", "item", "code", "caption"], lines, strict=False)
    ]
    read = [(s.kind, text[slice(*s.span)]) for s in read_sentences(text, blocks)]
    assert read == [("heading", "Cause"), ("paragraph", "The disk filled.")]


@given(st.integers(2, 100), st.integers(0, 1000))
def test_clauses_never_overlap_and_have_at_most_forty_words(words, seed):
    scores = np.random.default_rng(seed).normal(1, 3, (words, 3)).astype(np.float32)
    clauses = cut_clauses(scores)
    covered = [word for clause in clauses for word in clause]
    assert clauses
    assert covered == sorted(set(covered))
    assert all(2 <= len(clause) <= 40 for clause in clauses)


def test_a_connective_is_left_between_two_clauses():
    opens, inside, closes, outside = [5, 5, -5], [-5, 5, -5], [-5, 5, 5], [-5, -5, -5]
    scores = np.array([opens, inside, closes, outside, opens, closes], np.float32)
    assert cut_clauses(scores) == [range(3), range(4, 6)]


def test_one_doubtful_pair_does_not_chain_two_events_together():
    same = np.array([[1, 0.9, 0, 0], [0.9, 1, 0.6, 0], [0, 0.6, 1, 0.9], [0, 0, 0.9, 1]])
    assert group_retellings(same) == [[0, 1], [2, 3]]


@pytest.mark.parametrize(
    ("given_text", "label"),
    [
        ("• 10:15 - The pump stopped.", "The pump stopped"),
        ("Root Cause: However, the pump stopped.", "the pump stopped"),
        ("[2016-02-12] The pump stopped", "The pump stopped"),
        ("However hard we tried, it failed", "However hard we tried, it failed"),
        ("10 nodes died,", "10 nodes died"),
        ("We reverted (or", "We reverted"),
    ],
)
def test_a_label_loses_its_bullet_time_and_stop(given_text, label):
    assert given_text[slice(*trim(given_text, (0, len(given_text))))] == label


@pytest.mark.parametrize(
    ("before", "label", "is_readable"),
    [
        ("The outage began when ", "the disk filled up", True),
        ("", "This flapping caused packet loss", True),
        ("", "This caused packet loss", False),
        ("The leak caused ", "the disk to fill", False),
        ("The leak caused ", "a full disk", True),
        ("Because ", "the disk was full, the database crashed", False),
        ("The wiki ", "was read-only for an hour", False),
        ("It flew on, and then ", "experienced a loss of power", False),
        ("It stuck, thereby ", "venting gas to the air", False),
        ("The change caused ", "increased load on the servers", True),
        ("", "fatal errors of", False),
        ("New code (for which ", "the writer failed) lost events", False),
    ],
)
def test_a_fragment_is_told_from_a_statement(before, label, is_readable):
    text = before + label
    assert reads_alone(text, (len(before), len(text))) == is_readable


@settings(deadline=None)
@given(st.lists(st.integers(1, 60), min_size=1, max_size=30), st.randoms())
def test_windows_hold_each_chosen_sentence_once_and_fit_the_backbone(lengths, random):
    text = "\n".join(" ".join(["Word"] * length) + "." for length in lengths)
    sentences = dict(enumerate(read_sentences(text, [])))
    chosen = {number: sentence for number, sentence in sentences.items() if random.random() < 0.7}
    windows = list(load_windows().of(text, chosen))
    assert [number for window in windows for number in window.firsts] == list(chosen)
    for window in windows:
        assert len(window.ids) <= 512
        assert len(window.words) == sum(len(chosen[number].words) for number in window.firsts)
        assert np.allclose(window.sentence_averages().sum(axis=1), 1)
