import pytest
from hypothesis import given
from hypothesis import strategies as st

from butfor_shared.excerpts import FARTHEST, excerpt, sentence_around
from butfor_shared.sentences import split_sentences


def span_of(words, text):
    return text.index(words), text.index(words) + len(words)


@pytest.mark.parametrize(
    "sentence",
    [
        "After approx. 40 minutes the seal leaked.",
        "The seal leaked because it was never put on the Go.",
        "When the night shift raised the pressure once more,\nthe seal leaked.",
    ],
)
def test_a_quote_is_a_whole_sentence_and_no_more(sentence):
    text = f"All was well. {sentence} The pump stopped."
    assert text[slice(*sentence_around(text, span_of("seal leaked", text)))] == sentence


@given(st.text("ab .\nA", max_size=FARTHEST))
def test_the_sentence_around_any_character_is_the_splitters(text):
    for start, end in split_sentences(text):
        for place in (start, end - 1):
            assert sentence_around(text, (place, place + 1)) == (start, end)


def test_an_excerpt_is_cut_as_in_the_prompts_that_users_have_paid_for():
    text = "Rain fell. After approx. 40 minutes the seal leaked.\nIt was old. The pump stopped. Oh."
    kept, _ = excerpt(text, [span_of("leaked", text), span_of("stopped", text)])
    assert kept == "40 minutes the seal leaked. [...] The pump stopped."
