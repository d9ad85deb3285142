"""The check's rules that need no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from butfor_services.pair_finder.claims.sentences import openings, summary_sentences
from butfor_shared.claims.weakening import as_association, as_suspicion

PIECES = ["Cause:", "\n", "- ", "1. ", "This ", "ice caused it", ". ", " ", "**", "#", "é"]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_a_summarys_sentences_are_its_own_words_in_order(summary):
    done = 0
    for words, (start, end), in_context in summary_sentences(summary):
        assert done <= start < end <= len(summary)
        assert words.endswith(" ".join(summary[start:end].split()))
        assert in_context.endswith(words)
        done = end


def test_a_lists_items_are_read_with_its_lead():
    said = summary_sentences(
        "Root causes:\n- a worn bearing\n- no spare\nNobody was hurt.\n- Then it rained"
    )
    assert [one.words for one in said] == [
        "Root causes: a worn bearing",
        "Root causes: no spare",
        "Nobody was hurt.",
        "Then it rained",
    ]


@pytest.mark.parametrize(
    ("summary", "sentences"),
    [
        ("## Root cause\n\nAn update. It was late.", ["Root cause: An update.", "It was late."]),
        ("**Likely cause:**\nIce.", ["Likely cause: Ice."]),
        (
            "# Causes\n- Ice\n- Fog\n# Impact\n- Delay",
            ["Causes: Ice", "Causes: Fog", "Impact", "Delay"],
        ),
        ("It broke. The faults:\n- ice", ["It broke.", "The faults: ice"]),
        ("# Stress is the cause\n\nA survey says.", ["Stress is the cause", "A survey says."]),
        ("Here it is:\nIce caused it.", ["Here it is:", "Ice caused it."]),
    ],
)
def test_a_label_of_causes_is_read_with_what_follows_it_and_never_alone(summary, sentences):
    assert [one.words for one in summary_sentences(summary)] == sentences


def test_a_sentence_that_refers_back_is_read_with_the_one_before():
    _, second, third = summary_sentences(
        "The disk filled. This crashed the database. Thistles grew."
    )
    assert second.in_context == "The disk filled. This crashed the database."
    assert third.in_context == third.words


@pytest.mark.parametrize(
    ("claim", "weaker"),
    [
        ("Ice caused the stall.", "Ice may have caused the stall."),
        ("The stall was due to ice.", "The stall may have been due to ice."),
        ("It stalled because of ice.", "It stalled possibly because of ice."),
        ("The root cause was ice.", "The root cause may have been ice."),
        ("Ice has caused a stall.", None),
        ("Ice caused a stall, which led to a crash.", None),
        ("A stall caused by ice ended the flight.", None),
        ("Ice choked the engine.", None),
    ],
)
def test_a_hedge_goes_in_place_only_where_that_is_safe(claim, weaker):
    assert as_suspicion(claim) == (weaker or f"Suspected, but not established: {claim}")


def test_a_correlation_is_worded_as_one():
    assert as_association("Tea boosts pay") == "Tea is associated with higher pay"
    assert as_association("How tea boosts pay").startswith("An association, not a proven cause")


def test_a_chain_is_cut_before_its_later_links():
    first = "The pump failed because a worn seal let water in"
    assert openings(f"{first}, causing a flood, which closed the road.") == [
        f"{first}.",
        f"{first}, causing a flood.",
    ]
    assert openings("The seal, which was worn, let water in.") == []
